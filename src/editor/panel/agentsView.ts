import * as vscode from 'vscode';
import { visibleLine } from '../../base/text';
import { AGENTS } from '../../relay/agents/index';
import { lastEventOf } from '../../relay/lastEvent';
import type { AgentView } from '../../webview/protocol';
import { isListed } from '../agents';
import { OWN_AGENT } from '../messages';
import type { Services } from '../services';

/** One row for `@hookline`, each agent on this machine, and each extension that has fired events. */
export function agentsView({ catalog, engine, recentEvents, connections }: Services): AgentView[] {
  const off = !engine.gate().decisions.runHooks;
  const inForce = (): Pick<AgentView, 'state' | 'label'> =>
    off
      ? { state: 'idle', label: 'Only rules hold: "Run hooks" is off' }
      : { state: 'active', label: 'In force' };
  const inEditor = (name: string): AgentView => {
    const last = recentEvents.agents.get(name);
    const state = vscode.workspace.isTrusted
      ? inForce()
      : ({ state: 'idle', label: 'Off in Restricted Mode' } as const);
    return { name: visibleLine(name), ...state, last: last && { at: last.at, event: last.event } };
  };

  const relayed = catalog
    .agents()
    .filter(isListed)
    .map(({ agent, connected, switchOffs }): AgentView => {
      const faults = [
        ...switchOffs.map(({ message }) => message),
        ...(catalog.agentFaults.get(agent.id) ?? []),
      ];
      const state: Pick<AgentView, 'state' | 'label'> = !connected
        ? { state: 'off', label: 'Not connected' }
        : faults.length > 0
          ? { state: 'broken', label: switchOffs.length > 0 ? 'Switched off' : 'Not in force' }
          : inForce();
      const terms = connections.find((connection) => connection.agent === agent)?.terms;
      return {
        name: agent.name,
        ...state,
        causes: connected ? faults.map(visibleLine) : [],
        last: lastEventOf(engine.places, agent),
        connection: { connected, terms: terms ?? '' },
      };
    });
  const others = [...recentEvents.agents.keys()].filter(
    (name) => name !== OWN_AGENT && !AGENTS.some((agent) => agent.name === name),
  );
  return [inEditor(OWN_AGENT), ...relayed, ...others.map(inEditor)];
}
