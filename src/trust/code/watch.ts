import path from 'node:path';
import picomatch from 'picomatch';
import { isInside, realPath } from '../../base/paths';
import { atOnce, inSlices, type Work } from '../../base/slices';
import { memoize, uniqueBy } from '../../base/values';
import { hookDirectoryOf } from '../../hooks/code/kinds';
import type { ReadApart } from '../../hooks/code/mentionsThread';
import { namedIn } from '../../hooks/code/named';
import { commandLine, type Hook, signatureOf } from '../../hooks/hook';
import { type Places, statePath } from '../../hooks/places';
import { sourceOf } from '../../hooks/shell/hookLine';
import { startedScripts } from '../../hooks/shell/scripts';
import { folderKey, type Group, type PlacedHook, pluginRootOf } from '../../hooks/sources/group';
import { contentOf, type Fact, Facts } from './disk';
import { SavedScans } from './savedScans';
import { type Owner, placeOf, type Scan, type WatchedScript } from './scan';
import { Scanner } from './scanner';

/** A hook, as it runs in a chat in a folder. */
export type HookIn = readonly [placed: PlacedHook, folder: string | undefined];

/** A hook's scans, and the number of the look that found them. */
interface Sighting {
  scans: Scan[];
  look: number;
}

const FACTS_PER_STEP = 100;
const MAX_SCANS = 5000;

const envOf = memoize((group: Group) => [
  ...new Map(group.files.flatMap(({ content }) => [...(content?.settings.env ?? [])])),
]);

const keyOf = memoize(({ group, hook }: PlacedHook) =>
  [group.key, group.path, signatureOf(hook), ''].join('\0'),
);

const wordsIn = memoize(
  (code: Hook | Fact) =>
    new Set(('answer' in code ? String(contentOf(code.path).bytes ?? '') : commandLine(code)).match(/\w+/g)),
);

/** Knows the code of each hook as of the last look at it. */
export class CodeWatch {
  private readonly known = new Facts();
  /** By what was scanned, so that an edit of a hooks file costs only the hooks that it changes. */
  private readonly scans = new Map<string, Scan>();
  private readonly hooks = memoize<PlacedHook, Map<string | undefined, Sighting>>(() => new Map());
  private looks = 0;

  private readonly saved: SavedScans;
  private readonly home: string;

  constructor(
    places: Places,
    private readonly readApart?: ReadApart,
  ) {
    this.home = places.home;
    this.saved = new SavedScans(statePath(places, 'scans'), this.known);
  }

  knows(...[placed, folder]: HookIn): boolean {
    return this.hooks(placed).has(folder);
  }

  /** The hook's own scan, then those of the directories that it shares with other hooks. */
  scansOf(placed: PlacedHook, folder: string | undefined): Scan[] {
    const known = this.hooks(placed);
    if (!known.has(folder)) this.lookNow([[placed, folder]]);
    return known.get(folder)?.scans ?? [];
  }

  lookNow(hooks: HookIn[]): void {
    atOnce(this.update(hooks));
  }

  /** The same in slices, between which other work goes on. Says whether anything has changed. */
  look(hooks: HookIn[]): Promise<boolean> {
    return inSlices(this.update(hooks));
  }

  /** The variables of the group's `env` that the hook's command or scripts name. Others could change what it runs unseen. */
  variablesOf(...[placed, folder]: HookIn): [name: string, value: string][] {
    const given = envOf(placed.group);
    if (given.length === 0) return [];
    const code = [placed.hook, ...this.scansOf(placed, folder).flatMap(({ followed }) => followed)];
    return given.filter(([name]) => code.some((one) => wordsIn(one).has(name)));
  }

  private *update(hooks: HookIn[]): Work<boolean> {
    const look = ++this.looks;
    const confirmed = new Set<Scan>();
    const { saved, scans: latest } = this;
    function* current(key: string, make: () => Work<Scan>): Work<Scan> {
      const known = latest.get(key);
      if (known && confirmed.has(known)) return known;
      const last = known ?? saved.load(key);
      const scan = last && (yield* stillHolds(last, look)) ? last : yield* make();
      // A file that was touched but is the same would else be read by every later process.
      if (scan !== last || (!known && scan.facts.some(({ wasTouched }) => wasTouched))) saved.save(key, scan);
      if (latest.size >= MAX_SCANS) latest.clear();
      latest.set(key, scan);
      confirmed.add(scan);
      return scan;
    }

    let changed = false;
    // Taken now, since another look may get to a hook first, and this one must still report the change.
    const known = hooks.map(([placed, folder]) => ({
      placed,
      folder,
      before: this.hooks(placed).get(folder)?.scans ?? [],
    }));
    for (const { placed, folder, before } of known) {
      yield;
      const own = yield* current(keyOf(placed) + folder, () => this.scanHook(placed, folder, look));
      const scans = [own];
      for (const tree of treesOf(own)) {
        const key = [tree.key, tree.root, tree.folder, tree.follows].join('\0');
        scans.push(yield* current(key, () => this.scanTree(tree, look)));
      }
      const isSame = scans.length === before.length && scans.every((scan, index) => scan === before[index]);
      const last = this.hooks(placed).get(folder);
      // A later look may have overtaken this one and seen an edit, which must not be hidden again.
      const newest = last && last.look > look ? last : { scans: isSame ? before : scans, look };
      this.hooks(placed).set(folder, newest);
      changed ||= newest.scans !== before;
    }
    return changed;
  }

  private *scanHook({ group, hook }: PlacedHook, folder: string | undefined, look: number): Work<Scan> {
    const pluginRoot = pluginRootOf(group);
    // With the home folder open, the user's own scripts are inside it, and no project put them there.
    const watchesFolder =
      folder !== undefined && (group.kind === 'folder' || !isInside(folder, realPath(this.home)));
    const owners = [
      ...(pluginRoot ? [{ key: group.key, root: pluginRoot, isPlugin: true }] : []),
      ...(watchesFolder ? [{ key: folderKey(folder), root: folder }] : []),
    ];
    const surroundings = { cwd: folder ?? this.home, home: this.home, pluginRoot };
    const scan = new Scanner(this.known, look, owners, surroundings, this.readApart);

    for (const script of startedScripts(hook, surroundings)) {
      if (script.guessed) yield* scan.addMentions([{ names: [script.path], runs: true }]);
      else scan.expect(script.path);
    }
    yield;
    yield* scan.addMentions(namedIn(sourceOf(hook), surroundings));
    for (const pattern of hook.watch ?? []) {
      const { base, glob } = picomatch.scan(pattern);
      const start = path.resolve(pluginRoot ?? surroundings.cwd, base);
      if (!glob) yield* scan.addMentions([{ names: [start], runs: true }]);
      yield* scan.addGlob(start, glob || '**', true);
    }
    return yield* scan.finish();
  }

  private *scanTree(tree: Tree, look: number): Work<Scan> {
    const scan = new Scanner(this.known, look, [tree], { cwd: tree.root, home: this.home }, this.readApart);
    yield* scan.addTree(tree.folder, tree.follows);
    return yield* scan.finish();
  }
}

interface Tree extends Owner {
  folder: string;
  /** Whether what its files load from elsewhere is watched too. */
  follows: boolean;
}

/**
 * The directories whose code is watched whole, since a script may work out the name of what it loads.
 * Only the files beside such a script are followed further: a skill's scripts often import the project's source.
 */
const treesOf = memoize((scan: Scan): Tree[] => {
  const plugins = scan.owners.flatMap((owner) =>
    owner.isPlugin ? { ...owner, folder: owner.root, follows: false } : [],
  );
  const directories = scan.named.flatMap((file): Tree[] => {
    const place = placeOf(file, scan.owners);
    const directory = place && !place.isPlugin && hookDirectoryOf(place.name);
    if (!directory) return [];
    return [
      { ...place, folder: path.dirname(file), follows: true },
      { ...place, folder: path.join(place.root, directory), follows: false },
    ];
  });
  return uniqueBy([...plugins, ...directories], ({ folder }) => folder);
});

function* stillHolds({ facts }: Scan, look: number): Work<boolean> {
  let done = 0;
  for (const fact of facts) {
    if (!fact.holds(look)) return false;
    if (++done % FACTS_PER_STEP === 0) yield;
  }
  return true;
}

/** A script's content, unless the file has changed since it was found, or cannot be shown. */
export function bytesOf(script: WatchedScript): Buffer | undefined {
  if (script.text !== undefined) return Buffer.from(script.text);
  const { hash: now, bytes } = contentOf(script.path);
  return now === script.hash ? bytes : undefined;
}
