import { statSync } from 'node:fs';
import path from 'node:path';
import { isInside, realPath } from '../hooks/paths';
import { statePath, type Places } from '../hooks/places';
import type { HookSession } from '../hooks/session';
import { hasHookFileName, sourcesFor } from '../hooks/sources/table';
import type { ProtectionOf } from './approvals';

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
    if (hasHookFileName(target) || hookFilesOf(projects, engine.places).some(reaches)) return 'hook-file';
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

function hookFilesOf(projects: (string | undefined)[], places: Places): string[] {
  const files = projects
    .flatMap((project) => sourcesFor(places, project))
    .flatMap((source) => source.files.map(({ name }) => path.join(source.path, name)));
  return [...new Set([...files, path.join(places.claudeHome, 'settings.json')])];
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
