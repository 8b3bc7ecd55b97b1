// Holds a hook's code to what the user has approved.
import path from 'node:path';
import { hash } from '../../base/hash';
import { memoize, uniqueBy } from '../../base/values';
import { type Group, needsTrust } from '../../hooks/sources/group';
import { type Decisions, subKey } from '../decisions';
import { MISSING } from './disk';
import { missedBy, type Scan, testOf, type WatchedScript } from './scan';

export interface CheckedScript extends WatchedScript {
  approved: boolean;
  state: 'approved' | 'new' | 'changed' | 'deleted';
  /** It is new among files that were approved without it. */
  joined?: boolean;
}

export function checkScan(scan: Scan, decisions: Decisions): CheckedScript[] {
  const known = scan.owners.flatMap(({ key: owner, root }) =>
    decisions.approvedNames(owner).map((name) => ({ owner, name, path: path.join(root, name) })),
  );
  const isMissed = missedBy(scan);
  // A guard that loses a file may go on without a word.
  const gone = known.flatMap((file) =>
    isMissed(file.path) ? { ...file, real: file.path, hash: MISSING } : [],
  );
  const settled = scan.patterns.map(testOf).filter((fits) => known.some((file) => fits(file.path)));
  const joins = (script: WatchedScript): boolean => settled.some((fits) => fits(script.path));
  return [
    ...scan.scripts.map((script) => check(script, decisions, joins(script))),
    ...gone.map((script) => check(script, decisions)).filter(({ approved }) => !approved),
  ];
}

/** A variable of `env` can change what a hook runs, so its value is approved like a script. */
export function checkVariables(
  group: Group,
  variables: [name: string, value: string][],
  decisions: Decisions,
): CheckedScript[] {
  return (needsTrust(group) ? variables : []).map(([variable, text]) => {
    const [owner, name] = [group.key, `env#${variable}`];
    const place = subKey(owner, name);
    return check({ owner, name, text, hash: hash(text), path: place, real: place, secret: true }, decisions);
  });
}

function check(script: WatchedScript, decisions: Decisions, joined = false): CheckedScript {
  const approvals = decisions.approvedContents(script.owner, script.name);
  const isMissing = script.hash === MISSING;
  // A personal hook often tries a script that most folders do not have.
  if (
    approvals.includes(script.hash) ||
    (isMissing && (approvals.length === 0 || decisions.mayLack(script.owner, script.name)))
  )
    return { ...script, approved: true, state: 'approved' };
  const state = isMissing ? 'deleted' : approvals.some((one) => one !== MISSING) ? 'changed' : 'new';
  return { ...script, approved: false, state, joined };
}

export const signatureOfCode = memoize((scripts: CheckedScript[]) =>
  hash(scripts.map((script) => script.name + script.hash).join()),
);

export const hasUnapproved = memoize((scripts: CheckedScript[]) => scripts.some(({ approved }) => !approved));

export function distinct(parts: CheckedScript[][]): CheckedScript[] {
  return uniqueBy(parts.flat(), ({ owner, name }) => subKey(owner, name));
}
