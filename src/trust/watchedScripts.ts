import path from 'node:path';
import { FileCache, type FileContent } from '../base/fileCache';
import { hash } from '../base/hash';
import { isInside, realPath, toPosix } from '../base/paths';
import { getOrAdd, memoize } from '../base/values';
import { commandLine, type Hook } from '../hooks/hook';
import { MAX_FILE_BYTES } from '../hooks/limits';
import { type StartedScript, startedScripts } from '../hooks/shell/scripts';
import { folderKey, type Group, needsTrust, type PlacedHook, pluginRootOf } from '../hooks/sources/group';

export const MISSING = 'missing';

/** A script inside a folder or plugin that a hook starts. */
export interface WatchedScript extends StartedScript {
  /** The key of the folder or plugin that holds it, and its name from there. */
  owner: string;
  name: string;
  /** Set for a variable of a settings file's `env`, which is approved like a script. */
  value?: string;
}

export interface ScriptContent {
  hash: string;
  /** Absent for a file that is missing, unreadable or too large to show. */
  bytes?: Buffer;
}

const NO_CONTENT: ScriptContent = { hash: MISSING };

const envOf = memoize((group: Group) => [
  ...new Map(group.files.flatMap(({ content }) => [...(content?.settings.env ?? [])])),
]);

const wordsIn = memoize(
  (code: Hook | ScriptContent) =>
    new Set(('hash' in code ? String(code.bytes ?? '') : commandLine(code)).match(/\w+/g)),
);

export class ScriptWatch {
  private readonly contents = new FileCache(MAX_FILE_BYTES, identify);
  private readonly known = memoize<PlacedHook, Map<string | undefined, WatchedScript[]>>(() => new Map());

  constructor(private readonly home: string) {}

  /** What the hook starts when it runs in a chat in `folder`. */
  scriptsOf(placed: PlacedHook, folder: string | undefined): WatchedScript[] {
    const scripts = getOrAdd(this.known(placed), folder, () => this.find(placed, folder));
    const variables = needsTrust(placed.group) ? this.variablesOf(placed, folder) : [];
    if (variables.length === 0) return scripts;
    const { key: owner, path: root } = placed.group;
    const asScript = ([variable, value]: [string, string]): WatchedScript => {
      const name = `env.${variable}`;
      return { owner, name, value, path: `${root}\n${name}`, direct: false, guessed: false };
    };
    return [...scripts, ...variables.map(asScript)];
  }

  /** The variables of the group's `env` that the hook's command or scripts name. Others could change what it runs unseen. */
  variablesOf({ group, hook }: PlacedHook, folder: string | undefined): [name: string, value: string][] {
    const given = envOf(group);
    if (given.length === 0) return [];
    const scripts = startedScripts(hook, { cwd: folder ?? this.home, home: this.home });
    const texts = [
      wordsIn(hook),
      ...scripts.map((script) => wordsIn(this.contents.get(script.path) ?? NO_CONTENT)),
    ];
    return given.filter(([name]) => texts.some((words) => words.has(name)));
  }

  contentOf(script: WatchedScript): ScriptContent {
    if (script.value !== undefined) return { hash: hash(script.value), bytes: Buffer.from(script.value) };
    return this.contents.get(script.path) ?? NO_CONTENT;
  }

  private find({ group, hook }: PlacedHook, folder: string | undefined): WatchedScript[] {
    const pluginRoot = pluginRootOf(group);
    // With the home folder open, the user's own scripts are inside it, and no project put them there.
    const watchesFolder =
      folder !== undefined && (group.kind === 'folder' || !isInside(folder, realPath(this.home)));
    const roots = [
      ...(pluginRoot ? [{ owner: group.key, root: pluginRoot }] : []),
      ...(watchesFolder ? [{ owner: folderKey(folder), root: folder }] : []),
    ];

    const started = startedScripts(hook, { cwd: folder ?? this.home, home: this.home, pluginRoot });
    return started.flatMap((script) => {
      for (const route of [script.path, realPath(script.path)]) {
        const holder = roots.find(({ root }) => isInside(root, route) && route !== root);
        if (holder)
          return [{ ...script, owner: holder.owner, name: toPosix(path.relative(holder.root, route)) }];
      }
      return [];
    });
  }
}

function identify(content: FileContent): ScriptContent {
  if (content.kind === 'read') return { hash: hash(content.bytes), bytes: content.bytes };
  // Hashing a large program would stall the editor. Any write to it moves its change time.
  return { hash: content.kind === 'too-large' ? `large:${hash(content.stamp)}` : 'unreadable' };
}
