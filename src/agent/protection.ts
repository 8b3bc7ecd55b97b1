import { statSync } from 'node:fs';
import path from 'node:path';
import { isInside, realPath } from '../hooks/paths';
import { statePath } from '../hooks/places';
import type { HookSession } from '../hooks/session';
import type { Source } from '../hooks/sources/group';
import { installsFile } from '../hooks/sources/plugins';
import { hasHookFileName, isInDirectoryOf, sourcesFor } from '../hooks/sources/table';
import { uniqueBy } from '../hooks/values';
import type { ProtectionOf } from './accessPolicy';

/** Tells which files the agent's Write and Edit must leave alone, or ask about. */
export function protectionOf(
  session: HookSession,
  stateFolders: string[],
  workspaceFolders: () => string[] = () => [],
): ProtectionOf {
  const { engine } = session;
  return (file) => {
    const target = fold(file);
    const reaches = (place: string): boolean =>
      [place, realPath(place)].some((route) => isInside(fold(route), target));
    const folders = [...new Set([session.folder, ...workspaceFolders()])];

    if ([statePath(engine.places), ...stateFolders].some(reaches)) return 'state';
    // Any folder above the file may be a project whose hooks file is a link to it.
    const projects = [...folders, ...foldersAbove(file)];
    const sources = uniqueBy(
      projects.flatMap((project) => sourcesFor(engine.places, project)),
      ({ key }) => key,
    );
    const loaded = folders.flatMap((folder) => engine.loader.groups(folder)).flatMap(({ files }) => files);
    const hookFiles = [
      installsFile(engine.places),
      ...sources.flatMap(hookFilesOf),
      ...loaded.filter(({ format }) => format !== 'stray').map((entry) => entry.path),
    ];
    if (
      hasHookFileName(target) ||
      hookFiles.some(reaches) ||
      sources.some((source) => isInDirectoryOf(source, file))
    )
      return 'hook-file';
    if (hasOtherNames(file)) return 'hard-link';
    const judge = engine.gate.now();
    const scripts = folders.flatMap((folder) =>
      engine.loader
        .groups(folder)
        .flatMap((group) => judge.allScriptsOf(group, folder === undefined ? [] : [folder])),
    );
    return scripts.some((script) => reaches(script.path)) ? 'script' : undefined;
  };
}

function hookFilesOf(source: Source): string[] {
  return source.files
    .filter(({ format }) => format !== 'stray')
    .map(({ name }) => path.join(source.path, name));
}

function foldersAbove(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [] : [parent, ...foldersAbove(parent)];
}

/** Nothing tells where a file's other hard links are, so any of them may be a hooks file. */
function hasOtherNames(file: string): boolean {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.nlink > 1;
  } catch {
    return false;
  }
}

/** Many file systems ignore letter case, and Windows also trailing dots, spaces and stream names. */
function fold(file: string): string {
  return file
    .normalize('NFKC')
    .toLowerCase()
    .replace(/::?\$data$/, '')
    .replace(/[. ]+(?=[\\/]|$)/g, '');
}
