import path from 'node:path';
import { parseArgs } from 'node:util';
import { realFolder } from '../base/paths';
import { count, visibleLine } from '../base/text';
import { risksOf } from '../hooks/checks/risks';
import { hookLine, hookOptions } from '../hooks/describe';
import type { Hook } from '../hooks/hook';
import { hooksOf, type PlacedHook, rulesOf } from '../hooks/sources/group';
import { type NativeFile, nativeFiles } from '../relay/native/index';
import { shownHook } from '../relay/native/read';
import type { Status } from '../status/hookStatus';
import { TRUST_LABELS } from '../status/trustQuestion';
import { faultMessage } from '../trust/decisions';
import type { Gate } from '../trust/gate';
import { Ledger } from '../trust/ledger';
import { awaitsApproval, type Review, reviewOf } from '../trust/review';
import { problemLine, shownProblem } from './problems';
import { openEngine } from './runtime';
import { surveyOf } from './survey';
import { indent, print, printJson, REPORT_OPTIONS } from './terminal';

export async function list(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: REPORT_OPTIONS });
  const folder = realFolder(values.folder);
  const engine = await openEngine();
  const { places } = engine;
  const gate = engine.gate();
  const groups = engine.loader.groups(folder);
  const reviews = groups.map((group) => reviewOf(group, [folder], gate));

  const { status, states, problems: found } = surveyOf(engine, folder);
  const native = nativeFiles(places, process.env, [folder]);
  const problems = [
    ...found,
    ...native.flatMap((file) => file.problems),
    ...states.flatMap(({ switchOffs }) => switchOffs),
  ].map(shownProblem);
  const { fault } = gate.decisions;
  if (fault !== undefined)
    problems.unshift({
      severity: 'error',
      file: new Ledger(places).file,
      line: 1,
      message: faultMessage(fault),
    });

  if (values.json) printJson({ groups: reviews.map(groupJson), native: native.map(nativeJson), problems });
  else {
    const sections = [
      status.runHooks ? [] : ['"Run hooks" is off, so no hook runs.'],
      ...reviews.map((review) => reviewLines(review, (placed) => detailLines(placed, folder, gate, status))),
      ...native.map(nativeLines),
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
  const rules = rulesOf(group).map(({ kind, text }) => ({ kind, rule: text }));
  return {
    kind: group.kind,
    path: group.path,
    trust,
    fingerprint,
    hooks,
    rules: rules.length > 0 ? rules : undefined,
  };
}

function nativeJson({ agent, agentName, path, hooks }: NativeFile): object {
  return {
    agent,
    runBy: agentName,
    path,
    hooks: hooks.map((hook) => ({ ...shownHook(hook), matcher: hook.matcher })),
  };
}

function nativeLines({ agentName, path, hooks, readable }: NativeFile): string[] {
  const rows = hooks
    .map(shownHook)
    .map(({ event, matcher, command, line }) => `${event} · ${matcher} · ${command} (line ${line})`);
  return [visibleLine(`Run by ${agentName} (${path})${readable ? '' : ': failed to load'}`), ...indent(rows)];
}

const TRUST_HINT =
  'To trust them, run "hookline trust". For one call, give the fingerprint to "hookline fire --trust".';
const MAX_LISTED_SCRIPTS = 10;

/** The terminal's trust review of one group: nothing is cut, redacted or invisible. */
function reviewLines(review: Review, detailsOf: (placed: PlacedHook) => string[]): string[] {
  const { group, trust, fingerprint } = review;
  const title = visibleLine(`${group.title} (${group.path})`);
  const hooks = hooksOf(group);
  const rules = indent(
    [
      ...rulesOf(group).map(
        ({ kind, text, file, line }) => `${kind} rule: ${text} (${path.basename(file)}:${line})`,
      ),
      ...review.liftedRules.map(({ kind, text }) => `lifted: ${kind} rule ${text}`),
    ].map(visibleLine),
  );
  if (hooks.length === 0)
    return [
      `${title}: ${trust === 'changed' ? 'the hooks that you trusted are gone' : 'no hooks'}`,
      ...rules,
    ];
  return [
    `${title}: ${TRUST_LABELS[trust]}`,
    ...indent([
      `fingerprint: ${fingerprint}`,
      ...hooks.flatMap((placed) => [hookLine(placed.hook), ...indent(detailsOf(placed))]),
      ...(review.fault ? [visibleLine(`${review.fault}.`)] : awaitsApproval(review) ? [TRUST_HINT] : []),
    ]),
    ...rules,
  ];
}

function detailLines(placed: PlacedHook, folder: string, gate: Gate, status: Status): string[] {
  const { state, badge } = status.hooks.get(placed) ?? {};
  const { hook, file } = placed;
  const watched = gate.scriptsOf(placed, folder).sort((a, b) => Number(a.approved) - Number(b.approved));
  const scripts = watched
    .slice(0, MAX_LISTED_SCRIPTS)
    .map(({ name, approved }) => `watched script: ${name}${approved ? '' : ' (not approved)'}`);
  if (watched.length > scripts.length)
    scripts.push(`and ${count(watched.length - scripts.length, 'more file')}`);
  const lines = [
    `state: ${state}${badge && badge.toLowerCase() !== state ? ` (${badge})` : ''}`,
    `source: ${file.name}:${hook.line}`,
    ...optionLines(hook),
    ...(scripts.length > 0 ? scripts : ['no watched script']),
  ];
  return lines.map(visibleLine);
}

export function optionLines(hook: Hook): string[] {
  return [
    ...hookOptions(hook).map(([label, value]) => `${label}: ${value}`),
    ...risksOf(hook).map((risk) => `risk: ${risk}`),
  ];
}
