import { risksOf } from '../hooks/diagnose/risks';
import { hooksOf, type PlacedHook } from '../hooks/sources/group';
import { visibleLine } from '../hooks/text';
import type { Judge } from '../trust/gate';
import { awaitsApproval, hookLine, hookOptions, TRUST_LABELS, type Review } from '../trust/review';
import { indent } from './terminal';

const TRUST_HINT = [
  'To run these hooks for one call, give the fingerprint to "hookline fire --trust".',
  'It covers the hooks and watched scripts as listed, not everything their programs go on to do.',
];

/** The terminal's trust review of one group: nothing is cut, redacted or invisible. */
export function reviewLines(review: Review, folder: string, judge: Judge): string[] {
  const { group, trust, fingerprint } = review;
  const title = visibleLine(`${group.title} (${group.path})`);
  const hooks = hooksOf(group);
  if (hooks.length === 0) return [`${title}: no hooks`];
  return [
    `${title}: ${TRUST_LABELS[trust]}`,
    ...indent([
      `fingerprint: ${fingerprint}`,
      ...hooks.flatMap((placed) => [hookLine(placed.hook), ...indent(detailLines(placed, folder, judge))]),
      ...(awaitsApproval(review) ? TRUST_HINT : []),
    ]),
  ];
}

function detailLines(placed: PlacedHook, folder: string, judge: Judge): string[] {
  const { hook, file } = placed;
  const scripts = judge
    .scriptsOf(placed, folder)
    .map(({ name, approved }) => `watched script: ${name}${approved ? '' : ' (not approved)'}`);
  const lines = [
    `source: ${file.name}:${hook.line}`,
    ...hookOptions(hook).map(([label, value]) => `${label}: ${value}`),
    ...risksOf(hook).map((risk) => `risk: ${risk}`),
    ...(scripts.length > 0 ? scripts : ['no watched script']),
  ];
  if (judge.switchHold(placed) === 'switch') lines.push('switched off');
  if (file.disabledBy) lines.push(`switched off by ${file.disabledBy.setting} in ${file.disabledBy.file}`);
  return lines.map(visibleLine);
}
