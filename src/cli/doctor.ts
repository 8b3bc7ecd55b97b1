import { parseArgs } from 'node:util';
import { realFolder } from '../base/paths';
import { visibleLine } from '../base/text';
import { matcherLabel } from '../hooks/describe';
import { commandLine, guardKindOf } from '../hooks/hook';
import { redactCommand, redactOutput, shownCommand } from '../hooks/redact';
import type { AgentAdapter } from '../relay/adapter';
import { AGENTS } from '../relay/agents/index';
import { type AgentState, type Coverage, coverageOf, relayCoverage, runsItselfIn } from '../relay/coverage';
import { connectionTo } from './connect';
import { problemLine } from './problems';
import { openEngine } from './runtime';
import { surveyOf } from './survey';
import { indent, print, printJson, REPORT_OPTIONS } from './terminal';

interface Entry {
  /** What the JSON says of it, beside `agents`. */
  facts: object;
  label: string;
  agents: Record<string, Coverage>;
  /** The connected agents in which this guard or rule is not known to hold. */
  gaps: string[];
  /** Why Hookline does not run it. */
  badge?: string;
}

export async function doctor(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: REPORT_OPTIONS });
  const folder = realFolder(values.folder);
  const engine = await openEngine();
  const connections = AGENTS.map((agent) => connectionTo(agent, engine.places));
  const faults = await Promise.all(connections.map(async (one) => (one.connected ? one.faults() : [])));
  const { status, states, problems } = surveyOf(engine, folder);
  const agents = states.map(({ agent, installed, connected, switchOffs }, index) => ({
    name: agent.id,
    title: agent.name,
    installed,
    connected,
    problems: [...(faults[index] ?? []), ...switchOffs.map(problemLine)],
  }));

  const reach = states.map((state, index) => ({
    ...state,
    connected: state.connected && !faults[index]?.length,
  }));
  const gapsOf = (holds: (state: AgentState) => boolean): string[] =>
    reach.flatMap((state, index) => (states[index]?.connected && !holds(state) ? state.agent.name : []));
  const byAgent = (coverage: (state: AgentState) => Coverage): Entry['agents'] =>
    Object.fromEntries(reach.map((state) => [state.agent.id, coverage(state)]));

  const hooks = [...status.hooks].map(([placed, hookStatus]): Entry => {
    const { hook } = placed;
    const coverage = (state: AgentState): Coverage => coverageOf(state, placed, hookStatus, folder);
    const holds = (state: AgentState): boolean =>
      ['relayed', 'idle'].includes(coverage(state)) || runsItselfIn(state, placed, folder) === 'surely';
    return {
      facts: { event: hook.event, command: redactCommand(commandLine(hook)) },
      label: `${hook.event} · ${matcherLabel(hook)} · ${shownCommand(hook)}`,
      agents: byAgent(coverage),
      gaps: guardKindOf(hook) ? gapsOf(holds) : [],
      badge: hookStatus.badge,
    };
  });
  const rules = status.rules.map(({ rule, status: ruleStatus }): Entry => ({
    facts: { kind: rule.kind, rule: redactOutput(rule.text) },
    label: `${rule.kind} rule · ${redactOutput(rule.text)}`,
    agents: byAgent((state) => relayCoverage(state, ruleStatus)),
    gaps: gapsOf((state) => relayCoverage(state, ruleStatus) === 'relayed'),
    badge: ruleStatus.badge,
  }));
  // These leave no hook to list.
  const lost = [
    ...status.alerts,
    ...problems
      .filter(({ lostGuards, severity }) => severity === 'error' && lostGuards?.length)
      .map(problemLine),
    ...(status.lossCount > 0
      ? ['Guards or rules that you trusted are gone. Review that with "hookline trust".']
      : []),
  ];

  const isSound =
    !agents.some(({ connected, problems }) => connected && problems.length + lost.length > 0) &&
    [...hooks, ...rules].every(({ gaps }) => gaps.length === 0);
  const json = ({ facts, agents }: Entry): object => ({ ...facts, agents });
  if (values.json) printJson({ agents, hooks: hooks.map(json), rules: rules.map(json), problems: lost });
  else {
    const shown = states
      .filter(({ installed, connected }) => installed || connected)
      .map(({ agent }) => agent);
    const isWithheld = [...status.hooks.values()].some(({ state }) => state === 'withheld');
    const verdict = !states.some(({ connected }) => connected)
      ? 'No agent is connected.'
      : !isSound
        ? `Not every guard and rule is in force.${isWithheld ? ' "hookline trust" reviews the withheld hooks.' : ''}`
        : hooks.length + rules.length === 0
          ? `No hooks or rules were found for ${visibleLine(folder)}.`
          : 'Every guard and rule is in force in every connected agent.';
    print([
      ...agents.flatMap(({ name, title, installed, connected, problems }) => [
        `${title}: ${connected ? 'connected' : installed ? `not connected ("hookline connect ${name}")` : 'not found'}`,
        ...indent(problems),
      ]),
      '',
      ...[...rules, ...hooks].flatMap((entry) => entryLines(entry, shown)),
      ...lost,
      verdict,
    ]);
  }
  return isSound ? 0 : 1;
}

function entryLines({ label, agents, gaps, badge }: Entry, shown: AgentAdapter[]): string[] {
  const states = shown.map(({ id, name }) => `${name}: ${agents[id]}`).join(', ');
  const gap = gaps.length > 0 ? `NOT IN FORCE in ${gaps.join(', ')}${badge ? ` (${badge})` : ''}` : '';
  return [visibleLine(label), ...indent([states, gap].filter(Boolean))];
}
