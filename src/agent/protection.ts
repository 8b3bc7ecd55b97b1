import path from 'node:path';
import { isInside, realPath } from '../hooks/paths';
import { statePath } from '../hooks/places';
import type { HookSession } from '../hooks/session';
import { sourcesFor } from '../hooks/sources/table';
import type { ProtectionOf } from './approvals';

/** Tells which files the agent's Write and Edit must leave alone, or ask about. */
export function protectionOf(session: HookSession, stateFolders: string[]): ProtectionOf {
  const { engine, folder } = session;
  return (file) => {
    const target = fold(file);
    const reaches = (place: string): boolean =>
      [place, realPath(place)].some((route) => isInside(fold(route), target));

    if ([statePath(engine.places), ...stateFolders].some(reaches)) return 'state';
    const hookFiles = sourcesFor(engine.places, folder).flatMap((source) =>
      source.files.map(({ name }) => path.join(source.path, name)),
    );
    if (hookFiles.some(reaches)) return 'hook-file';
    const judge = engine.gate.now();
    const scripts = engine.loader
      .groups(folder)
      .flatMap((group) => judge.allScriptsOf(group, folder === undefined ? [] : [folder]));
    return scripts.some((script) => reaches(script.path)) ? 'script' : undefined;
  };
}

/** Many file systems ignore letter case, and Windows also trailing dots, spaces and stream names. */
function fold(file: string): string {
  return file
    .normalize('NFKC')
    .toLowerCase()
    .replace(/::?\$data$/, '')
    .replace(/[. ]+(?=[\\/]|$)/g, '');
}
