import type { Engine } from '../engine/engine';
import { type CheckContext, problemsOf } from '../hooks/checks/problems';
import type { Problem } from '../hooks/hook';
import type { Group } from '../hooks/sources/group';
import { AGENTS } from '../relay/agents/index';
import { type AgentState, agentStates } from '../relay/coverage';
import { type Status, statusFrom } from '../status/hookStatus';
import { connectionTo } from './connect';

/** How the hooks of a folder stand, in Hookline and in each agent. */
export function surveyOf(
  engine: Engine,
  folder: string,
): { status: Status; states: AgentState[]; problems: Problem[] } {
  const groups = engine.loader.groups(folder);
  const problems = groups.flatMap((group) => problemsOf(group, contextOf(engine, folder, group)));
  const states = agentsIn(engine, folder);
  const agents = states.flatMap(({ connected, agent }) => (connected ? agent : []));
  return {
    states,
    problems,
    status: statusFrom({ gate: engine.gate(), groups, folders: [folder], problems, agents }),
  };
}

export function contextOf({ places, gate }: Engine, folder: string, group: Group): CheckContext {
  return {
    folders: [folder],
    home: places.home,
    shareTranscript: gate().decisions.sharesTranscript(group.key),
  };
}

export function agentsIn({ places }: Engine, folder: string): AgentState[] {
  return agentStates(
    AGENTS.map((agent) => connectionTo(agent, places)),
    places,
    [folder],
  );
}
