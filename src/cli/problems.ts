import { visibleLine } from '../base/text';
import type { Problem } from '../hooks/hook';

export type ShownProblem = Pick<Problem, 'severity' | 'file' | 'line' | 'message'>;

export function shownProblem({ severity, file, line, message }: Problem): ShownProblem {
  return { severity, file, line, message };
}

/** In the form that editors and CI logs turn into a link. */
export function problemLine({ severity, file, line, message }: ShownProblem): string {
  return visibleLine(`${file}:${line}: ${severity}: ${message}`);
}
