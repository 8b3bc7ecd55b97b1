// Finds the code that a hook may load, and notes every fact about the disk that the result rests on.
import path from 'node:path';
import { mainCheckoutOf } from '../../base/git';
import { hash } from '../../base/hash';
import { isInside, realPath, toPosix, upFrom } from '../../base/paths';
import type { Work } from '../../base/slices';
import { addIfNew, getOrAdd, memoize } from '../../base/values';
import type { Mention } from '../../hooks/code/imports';
import {
  hasBareName,
  hasCodeName,
  holdsNoCode,
  holdsSecrets,
  isInstalled,
  isTest,
} from '../../hooks/code/kinds';
import { codeText, mentionsIn } from '../../hooks/code/mentions';
import type { ReadApart } from '../../hooks/code/mentionsThread';
import { namedIn } from '../../hooks/code/named';
import { makeRecipe, packageScript } from '../../hooks/code/tasks';
import { MAX_WATCHED_FILES } from '../../hooks/limits';
import { globOf, isPlain, MAX_PATH_CHARS, UNKNOWN } from '../../hooks/shell/expand';
import { type Surroundings, within } from '../../hooks/shell/state';
import {
  contentOf,
  type Fact,
  type Facts,
  FOLDER,
  MISSING,
  type Question,
  statsOf,
  UNREADABLE,
} from './disk';
import { type Owner, type Pattern, placeOf, type Scan, testOf, type WatchedScript } from './scan';

const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
/** Keeps a link to a large part of the disk from being walked to its end. */
const MAX_FACTS = 5 * MAX_WATCHED_FILES;

/** A smaller file is read in about one slice. */
const LARGE_BYTES = 4096;

const mentionsOf = memoize<Fact, Map<string, Mention[]>>(() => new Map());

export class Scanner {
  private readonly scripts = new Map<string, WatchedScript>();
  private readonly facts = new Set<Fact>();
  private readonly followed = new Set<Fact>();
  private readonly named = new Set<string>();
  private readonly patterns: Pattern[] = [];
  private readonly absent = new Set<string>();
  private readonly waiting: Fact[] = [];
  private readonly tried = new Map<string, boolean>();

  constructor(
    private readonly known: Facts,
    private readonly look: number,
    private readonly owners: Owner[],
    private readonly surroundings: Surroundings,
    private readonly readApart?: ReadApart,
  ) {}

  /** A script that is listed even while it is missing. */
  expect(file: string): void {
    if (!this.take(file, { runs: true }, true) && this.ask('content', file).answer === MISSING)
      this.list(file, { real: file, hash: MISSING });
  }

  /** `beside` has the folders of the file that mentions them, and is absent for the command itself. */
  *addMentions(mentions: Mention[], beside?: string[]): Work {
    const { cwd, pluginRoot } = this.surroundings;
    for (const mention of mentions) {
      const folders = (mention.folders ?? []).filter(isPlain);
      if (mention.tasks) {
        for (const name of mention.names.filter(isPlain))
          for (const folder of within(folders, [mention.inFolder ?? '.']).filter(isPlain))
            yield* this.addTask(mention.tasks, folder, name);
        continue;
      }
      const own = beside ?? [pluginRoot ?? cwd, cwd];
      const climbs = mention.climbs ?? mention.names.some((name) => name.startsWith(UNKNOWN));
      const near = [...folders, ...(beside || climbs || folders.length === 0 ? own : [])];
      const above = climbs ? own.flatMap((folder) => this.foldersAbove(folder)) : [];
      for (const bases of [near, ...above.map((folder) => [folder])])
        if (yield* this.addFrom([...new Set(bases)], mention, !beside)) break;
      yield;
    }
  }

  /** Every code file under a folder. */
  *addTree(folder: string, follows: boolean): Work {
    this.patterns.push({ folder, glob: '**' });
    for (const file of this.walk(folder, Infinity)) {
      this.take(file, {}, false, follows);
      yield;
    }
  }

  /** Adds what the files that were found load in their turn. */
  *finish(): Work<Scan> {
    for (let fact = this.waiting.pop(); fact && !this.isFull; fact = this.waiting.pop()) {
      const mentions = yield* this.mentionsOf(fact);
      yield* this.addMentions(
        mentions,
        [fact.path, fact.real].map((file) => path.dirname(file)),
      );
    }
    const { owners, patterns } = this;
    const scripts = [...this.scripts.values()];
    const found = { owners, facts: [...this.facts], followed: [...this.followed], named: [...this.named] };
    if (!this.isFull) return { ...found, scripts, patterns, absent: [...this.absent] };

    const { key = '', root = '' } =
      owners.find((owner) => owner.key === scripts.at(-1)?.owner) ?? owners[0] ?? {};
    const fault = `A hook may load more than ${MAX_WATCHED_FILES.toLocaleString('en')} files of ${root}, which is more than Hookline can watch. Move what it does not need out of its directory, or narrow its "watch"`;
    const refusal = { owner: key, name: './', path: root, real: root, hash: 'too many', fault };
    return { ...found, scripts: [refusal], patterns: [], absent: [] };
  }

  private get isFull(): boolean {
    return this.scripts.size > MAX_WATCHED_FILES || this.facts.size > MAX_FACTS;
  }

  private ask(question: Question, file: string): Fact {
    const fact = this.known.fact(question, file, this.look);
    this.facts.add(fact);
    return fact;
  }

  private foldersAbove(folder: string): string[] {
    const root = placeOf(folder, this.owners)?.root;
    return root ? upFrom(path.dirname(folder)).filter((above) => isInside(root, above)) : [];
  }

  /** Says whether it found anything. */
  private *addFrom(bases: string[], mention: Mention, isNamed: boolean): Work<boolean> {
    let found = false;
    for (const given of mention.names) {
      // An unknown start is taken for a folder near by, as in "$(dirname "$0")/lib.sh".
      const name = given.replace(/^\0+[/\\]/, '');
      if (name === '' || name.length > MAX_PATH_CHARS) continue;
      for (const file of new Set(bases.map((base) => path.resolve(base, name)))) {
        if (!isPlain(file)) {
          if (mention.runs || mention.opens || mention.climbs || (isNamed && !file.includes(UNKNOWN)))
            found = (yield* this.addMatches(file, mention, isNamed)) || found;
        } else if (this.take(file, mention, isNamed)) found = true;
        else if (mention.opens && placeOf(file, this.owners) && this.ask('kind', file).answer === FOLDER)
          yield* this.addTree(file, true);
      }
    }
    return found;
  }

  /** A part of a name that is worked out while the hook runs may be anything. */
  private *addMatches(pattern: string, { runs }: Mention, isNamed: boolean): Work<boolean> {
    const parts = pattern.split(path.sep);
    const fixed = parts.findIndex((part) => !isPlain(part));
    const folder = parts.slice(0, fixed).join(path.sep);
    const rest = parts.slice(fixed).join('/');
    const isRoot = this.owners.some(({ root }) => root === folder);
    // A name that is wholly unknown, such as that of the edited file, says nothing.
    if (isRoot ? rest.includes(UNKNOWN) : !placeOf(folder, this.owners)) return false;
    const glob = globOf(rest).replace(/\0+/g, '*');
    return yield* this.addGlob(folder, glob, runs === true && !rest.includes(UNKNOWN), isNamed);
  }

  /** With `whole`, files count that are not named like code. */
  *addGlob(folder: string, glob: string, whole: boolean, isNamed = false): Work<boolean> {
    const pattern = { folder, glob };
    const fits = testOf(pattern);
    this.patterns.push(pattern);
    let found = false;
    for (const file of this.walk(folder, glob.includes('**') ? Infinity : glob.split('/').length, whole)) {
      if (fits(file)) found = this.take(file, { runs: whole }, isNamed) || found;
      yield;
    }
    return found;
  }

  private *walk(folder: string, depth: number, whole = false, above: string[] = []): Generator<string> {
    const { answer, real } = this.ask(whole ? 'all' : 'entries', folder);
    if (answer === UNREADABLE) this.list(folder, { real, hash: answer });
    const [, ...entries] = answer.split('\0');
    if (above.includes(real) || (above.length > 0 && entries.includes('.git') && mainCheckoutOf(real)))
      return;
    for (const entry of entries) {
      if (this.isFull) return;
      const file = path.join(folder, entry.replace(/\/$/, ''));
      if (!entry.endsWith('/')) yield file;
      else if (depth > 1 && this.leadsToOwner(file, real))
        yield* this.walk(file, depth - 1, whole, [...above, real]);
    }
  }

  /** Keeps a pattern such as `/**` from walking the disk. */
  private leadsToOwner(folder: string, realParent: string): boolean {
    return this.owners.some(
      ({ root }) => isInside(root, folder) || isInside(root, realParent) || isInside(folder, root),
    );
  }

  /** Adds the file if it is code, and says whether it is. */
  private take(file: string, { runs }: Pick<Mention, 'runs'>, isNamed: boolean, follows = true): boolean {
    if (!runs && !hasCodeName(file) && !hasBareName(file)) return false;
    const isCode = getOrAdd(this.tried, `${runs === true}${file}`, () => {
      // Outside, only the user's own scripts are read, for the code of a folder that they start.
      if (
        !placeOf(file, this.owners) &&
        !placeOf(realPath(file), this.owners) &&
        !isInside(this.surroundings.home, file)
      )
        return false;
      if (!this.exists(file, runs)) return false;
      if (!runs && hasBareName(file) && this.ask('kind', file).answer !== 'code') return false;
      const fact = this.ask('content', file);
      if (fact.answer === FOLDER) return false;
      const name = this.list(file, { real: fact.real, hash: fact.answer })?.name ?? toPosix(file);
      if (
        follows &&
        !isInstalled(name) &&
        !isTest(placeOf(file, this.owners) ? name : path.basename(name)) &&
        addIfNew(this.followed, fact)
      )
        this.waiting.push(fact);
      return true;
    });
    if (isCode && isNamed) this.named.add(file);
    return isCode;
  }

  /** Most guesses are wrong. One fact about the nearest folder stands for all of those in it. */
  private exists(file: string, runs?: boolean): boolean {
    if (statsOf(file)) return true;
    this.absent.add(file);
    const [, ...above] = upFrom(file);
    const nearest = above.findIndex((folder) =>
      getOrAdd(this.tried, `folder${folder}`, () => statsOf(folder)?.isDirectory() === true),
    );
    const next = path.basename(above[nearest - 1] ?? file);
    const isListed = nearest > 0 ? !holdsNoCode(next) : !runs || hasCodeName(file) || hasBareName(file);
    if (
      isListed &&
      this.ask('entries', above[nearest] ?? file)
        .answer.split('\0')
        .every((entry) => entry.replace(/\/$/, '') !== next)
    )
      return false;
    return this.ask('kind', file).answer !== MISSING;
  }

  private list(
    file: string,
    content: Pick<WatchedScript, 'real' | 'hash' | 'text'>,
  ): WatchedScript | undefined {
    const place = placeOf(file, this.owners) ?? placeOf(content.real, this.owners);
    const script = place && {
      owner: place.key,
      name: place.name,
      path: file,
      secret: holdsSecrets(place.name),
      ...content,
    };
    if (script) this.scripts.set(file, script);
    return script;
  }

  private *addTask(kind: Mention['tasks'], folder: string, task: string): Work {
    const candidates =
      kind === 'make'
        ? MAKEFILES.map((file) => path.join(folder, file))
        : [folder, ...this.foldersAbove(folder)].map((one) => path.join(one, 'package.json'));
    const file = candidates.find(
      (one) => placeOf(one, this.owners) && this.ask('content', one).answer !== MISSING,
    );
    const part = `${file ?? candidates[0]}#${task}`;
    if (this.scripts.has(part)) return;
    const source = file === undefined ? '' : codeText(this.bytesOf(this.ask('content', file)));
    const text = kind === 'make' ? makeRecipe(source, task) : packageScript(source, task);
    if (file && kind === 'make') this.take(file, { runs: true }, false, false);
    if (file === undefined || text === undefined) return void this.absent.add(part);
    this.list(part, { real: part, hash: hash(text), text });
    const surroundings = { ...this.surroundings, cwd: path.dirname(file) };
    yield* this.addMentions(namedIn(text, surroundings));
  }

  private *mentionsOf(fact: Fact): Work<Mention[]> {
    const { surroundings, readApart } = this;
    const [known, key] = [mentionsOf(fact), Object.values(surroundings).join('\0')];
    const before = known.get(key);
    if (before) return before;
    const code = { file: fact.path, bytes: this.bytesOf(fact), surroundings };
    // If the other thread fails, this one does the work.
    if (readApart && code.bytes.length > LARGE_BYTES)
      yield () =>
        readApart(code).then(
          (found) => known.set(key, found),
          () => undefined,
        );
    return getOrAdd(known, key, () => mentionsIn(code));
  }

  private bytesOf(fact: Fact): Buffer {
    const { hash: now, bytes = Buffer.alloc(0) } = contentOf(fact.path);
    if (now !== fact.answer) fact.outdated = true;
    return bytes;
  }
}
