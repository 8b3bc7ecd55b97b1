import { statSync } from 'node:fs';
import path from 'node:path';
import { quietly } from '../base/errors';
import { isInside, realPath, upFrom } from '../base/paths';
import { uniqueBy } from '../base/values';
import type { Engine } from '../engine/engine';
import { statePath } from '../hooks/places';
import type { Source } from '../hooks/sources/group';
import { installsFile } from '../hooks/sources/plugins';
import { hasHookFileName, isInDirectoryOf, sourcesFor } from '../hooks/sources/table';
import { steersAgentsHooks } from '../relay/tampering';
import type { ProtectionOf } from './accessPolicy';

/** Tells which files the agent's Write and Edit must leave alone, or ask about. */
export function protectionOf(
  engine: Engine,
  chatFolder: string | undefined,
  stateFolders: string[],
  workspaceFolders: () => string[] = () => [],
): ProtectionOf {
  return (file) => {
    const target = fold(file);
    const reaches = (place: string): boolean =>
      [place, realPath(place)].some((route) => isInside(fold(route), target));
    const folders = [...new Set([chatFolder, ...workspaceFolders()])];

    if ([statePath(engine.places), ...stateFolders].some(reaches)) return 'state';
    // Any folder above the file may be a project whose hooks file is a link to it.
    const projects = [...folders, ...upFrom(path.dirname(file))];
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
    if (steersAgentsHooks(file, engine.places, process.env)) return 'agent-file';
    const gate = engine.gate();
    const scripts = folders.flatMap((folder) =>
      engine.loader
        .groups(folder)
        .flatMap((group) => gate.allScriptsOf(group, folder === undefined ? [] : [folder])),
    );
    return scripts.some((script) =>
      // A script that is part of a file, such as `package.json#test`, has its own text.
      [script.path, script.real].some(
        (route) => fold(script.text === undefined ? route : route.replace(/#[^/\\]*$/, '')) === target,
      ),
    )
      ? 'script'
      : undefined;
  };
}

function hookFilesOf(source: Source): string[] {
  return source.files
    .filter(({ format }) => format !== 'stray')
    .map(({ name }) => path.join(source.path, name));
}

/** Nothing tells where a file's other hard links are, so any of them may be a hooks file. */
function hasOtherNames(file: string): boolean {
  const stats = quietly(() => statSync(file));
  return stats !== undefined && stats.isFile() && stats.nlink > 1;
}

/** Many file systems ignore letter case, and Windows also trailing dots, spaces and stream names. */
function fold(file: string): string {
  return file
    .normalize('NFKC')
    .toLowerCase()
    .replace(/::?\$data$/, '')
    .replace(/[. ]+(?=[\\/]|$)/g, '');
}
