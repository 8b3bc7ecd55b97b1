// Holds a hook's code to what the user has approved.
import path from 'node:path';
import { hash } from '../../base/hash';
import { getOrAdd, memoize, uniqueBy } from '../../base/values';
import { type Group, needsTrust } from '../../hooks/sources/group';
import { type Decisions, subKey } from '../decisions';
import { MISSING, statsOf } from './disk';
import { type Owner, type Scan, testOf, type WatchedScript } from './scan';

export interface CheckedScript extends WatchedScript {
  approved: boolean;
  state: 'approved' | 'new' | 'changed' | 'deleted';
  /** It is new among files that were approved without it. */
  joined?: boolean;
}

export function checkScan(scan: Scan, decisions: Decisions): CheckedScript[] {
  const known = scan.owners.map((owner) => approvedIn(owner, decisions));
  const under = scan.patterns
    .map(testOf)
    .map((fits) => ({ fits, files: known.flatMap((one) => [...one.keys()].filter(fits)) }));
  const present = new Set(scan.scripts.map((script) => script.path));
  // A guard that loses a file may go on without a word.
  const lost = under.flatMap(({ files }) =>
    files.filter((file) => !present.has(file) && !path.basename(file).includes('#') && !statsOf(file)),
  );
  const gone = [...new Set([...scan.absent, ...lost])].flatMap((file) =>
    present.has(file) ? [] : known.flatMap((one) => one.get(file) ?? []),
  );
  const settled = under.flatMap(({ fits, files }) => (files.length > 0 ? fits : []));
  const joins = (script: WatchedScript): boolean => settled.some((fits) => fits(script.path));
  return [
    ...scan.scripts.map((script) => check(script, decisions, joins(script))),
    ...gone.map((script) => check(script, decisions)).filter(({ approved }) => !approved),
  ];
}

const approvedByOwner = memoize<Decisions, Map<string, Map<string, WatchedScript>>>(() => new Map());

/** By path, each approved file of the owner as it would be if it were missing. */
function approvedIn({ key: owner, root }: Owner, decisions: Decisions): Map<string, WatchedScript> {
  const asMissing = (name: string): [string, WatchedScript] => {
    const file = path.join(root, name);
    return [file, { owner, name, path: file, real: file, hash: MISSING }];
  };
  return getOrAdd(
    approvedByOwner(decisions),
    subKey(owner, root),
    () => new Map(decisions.approvedNames(owner).map(asMissing)),
  );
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
