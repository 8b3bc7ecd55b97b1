import path from 'node:path';
import { FileCache, type FileContent } from '../base/fileCache';
import { hash } from '../base/hash';
import { MAX_FILE_BYTES } from '../hooks/limits';
import { isInside, realPath, toPosix } from '../base/paths';
import { startedScripts, type StartedScript } from '../hooks/shell/scripts';
import { folderKey, pluginRootOf, type PlacedHook } from '../hooks/sources/group';
import { getOrAdd, memoize } from '../base/values';

export const MISSING = 'missing';

/** A script inside a folder or plugin that a hook starts. */
export interface WatchedScript extends StartedScript {
  /** The key of the folder or plugin that holds it, and its name from there. */
  owner: string;
  name: string;
}

export interface ScriptContent {
  hash: string;
  /** Absent for a file that is missing, unreadable or too large to show. */
  bytes?: Buffer;
}

const NO_CONTENT: ScriptContent = { hash: MISSING };

export class ScriptWatch {
  private readonly contents = new FileCache(MAX_FILE_BYTES, identify);
  private readonly known = memoize<PlacedHook, Map<string | undefined, WatchedScript[]>>(() => new Map());

  constructor(private readonly home: string) {}

  /** What the hook starts when it runs in a chat in `folder`. */
  scriptsOf(placed: PlacedHook, folder: string | undefined): WatchedScript[] {
    return getOrAdd(this.known(placed), folder, () => this.find(placed, folder));
  }

  contentOf(script: WatchedScript): ScriptContent {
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
