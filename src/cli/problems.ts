import { existsSync } from 'node:fs';
import path from 'node:path';
import type { CheckContext } from '../hooks/diagnose/problems';
import type { Site } from '../hooks/diagnose/rule';
import type { Engine } from '../hooks/engine';
import type { Problem } from '../hooks/hook';
import { isInside } from '../hooks/paths';
import { visibleLine } from '../hooks/text';

export type ShownProblem = Pick<Problem, 'severity' | 'file' | 'line' | 'message'>;

export function shownProblem({ severity, file, line, message }: Problem): ShownProblem {
  return { severity, file, line, message };
}

export function contextOf({ places, gate }: Engine, folder: string): CheckContext {
  const { shareTranscript } = gate.now().decisions.settings;
  return { folders: [folder], home: places.home, shareTranscript };
}

/** Where a file named on the command line would run, as far as its path shows. */
export function siteOf(file: string, context: CheckContext): Site {
  const holder = path.dirname(file);
  const [name, root] = [path.basename(holder), path.dirname(holder)];
  if (/^\.(claude|hookline|craft)$/.test(name))
    return root === context.home ? context : { ...context, folders: [root] };

  if (path.basename(root) === '.dynamo') return { ...context, folders: [path.dirname(root)] };

  const inClaudeFolder = path.basename(root) === '.claude';
  const pluginRoot =
    [holder, root].find((folder) => existsSync(path.join(folder, '.claude-plugin'))) ??
    (name === 'hooks' && path.basename(file) === 'hooks.json' && !inClaudeFolder ? root : undefined);
  if (pluginRoot) return { ...context, folders: [], pluginRoot };
  return { ...context, folders: context.folders.filter((folder) => isInside(folder, file)), unplaced: true };
}

/** In the form that editors and CI logs turn into a link. */
export function problemLine({ severity, file, line, message }: ShownProblem): string {
  return visibleLine(`${file}:${line}: ${severity}: ${message}`);
}
