import { parseArgs } from 'node:util';
import { problemsOf } from '../hooks/diagnose/problems';
import { risksOf } from '../hooks/diagnose/risks';
import { hooksOf } from '../hooks/sources/group';
import { faultMessage } from '../trust/decisions';
import { reviewOf, type Review } from '../trust/review';
import { realFolder } from './input';
import { contextOf, problemLine, shownProblem } from './problems';
import { reviewLines } from './reviewText';
import { openEngine } from './runtime';
import { print, printJson } from './terminal';

export function list(args: string[]): number {
  const { values } = parseArgs({ args, options: { folder: { type: 'string' }, json: { type: 'boolean' } } });
  const folder = realFolder(values.folder);
  const { engine, ledger } = openEngine();
  const judge = engine.gate.now();
  const groups = engine.loader.groups(folder);
  const reviews = groups.map((group) => reviewOf(group, [folder], judge));

  const context = contextOf(engine, folder);
  const problems = groups.flatMap((group) => problemsOf(group, context)).map(shownProblem);
  const { fault, runHooks } = judge.decisions;
  if (fault !== undefined)
    problems.unshift({ severity: 'error', file: ledger.file, line: 1, message: faultMessage(fault) });

  if (values.json) printJson({ groups: reviews.map(groupJson), problems });
  else {
    const sections = [
      runHooks ? [] : ['"Run hooks" is off, so no hook runs.'],
      ...reviews.map((review) => reviewLines(review, folder, judge)),
      problems.map(problemLine),
    ];
    print(sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1));
  }
  return 0;
}

function groupJson({ group, trust, fingerprint }: Review): object {
  // Nothing is redacted: this is what the reader decides to trust.
  const hooks = hooksOf(group).map(({ hook }) => {
    const risks = risksOf(hook);
    return {
      event: hook.event,
      matcher: hook.matcher,
      command: hook.command,
      args: hook.args,
      if: hook.condition?.text,
      risks: risks.length > 0 ? risks : undefined,
    };
  });
  return { kind: group.kind, path: group.path, trust, fingerprint, hooks };
}
