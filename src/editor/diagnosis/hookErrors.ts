import type { Hook, Problem } from '../../hooks/hook';
import { propertiesOf } from '../../hooks/parse/document';

/** Returns a function that finds an error in a hook or in the matcher that it shares. */
export function errorFinder(problems: Problem[]): (hook: Hook) => Problem | undefined {
  const errors = new Map<string, Problem>();
  for (const problem of problems) {
    const { severity, span, file } = problem;
    if (severity === 'error' && span) errors.set(`${span.offset} ${file}`, problem);
  }
  return ({ file, nodes: { handler, matcher } }) => {
    if (errors.size === 0) return undefined;
    const fields = propertiesOf(handler).flatMap(({ key, value }) => [key, value]);
    return [matcher, handler, ...fields].map((node) => errors.get(`${node?.offset} ${file}`)).find(Boolean);
  };
}
