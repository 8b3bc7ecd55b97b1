import type { Problem } from '../hooks/hook';
import { loadProblemsOf, type Group } from '../hooks/sources/group';
import { visibleLine } from '../hooks/text';

export type ShownProblem = Pick<Problem, 'severity' | 'file' | 'line' | 'message'>;

export function problemsOf(group: Group): ShownProblem[] {
  return loadProblemsOf(group).map(({ severity, file, line, message }) => ({
    severity,
    file,
    line,
    message,
  }));
}

/** In the form that editors and CI logs turn into a link. */
export function problemLine({ severity, file, line, message }: ShownProblem): string {
  return visibleLine(`${file}:${line}: ${severity}: ${message}`);
}
