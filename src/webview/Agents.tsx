import type { VNode } from 'preact';
import { timeLabel } from '../base/text';
import { Icon, Link } from './controls';
import { send } from './host';
import type { AgentView } from './protocol';

const ICONS = { active: 'check', idle: 'info', off: 'blocked', broken: 'error' } as const;

export function Agents({ agents }: { agents: AgentView[] }): VNode {
  return (
    <section class="agents" aria-label="Agents">
      <h2>Agents</h2>
      <ul>
        {agents.map(({ name, state, label, causes = [], last, connection }) => (
          <li key={name} class={`agent ${state}`}>
            <strong>{name}</strong>
            <span class="with-icon">
              <Icon name={ICONS[state]} />
              {label}
            </span>
            <span class="hint">
              {last ? `Last event: ${last.event}, ${timeLabel(last.at)}` : 'No event yet'}
            </span>
            {connection && (
              <span class="actions" title={connection.connected ? undefined : connection.terms}>
                <Link onClick={() => send({ type: 'connect', agent: name, on: !connection.connected })}>
                  {connection.connected ? 'Disconnect' : 'Connect'}
                  <span class="unseen"> {name}</span>
                </Link>
              </span>
            )}
            {causes.map((cause) => (
              <p class="cause">{cause}</p>
            ))}
          </li>
        ))}
      </ul>
    </section>
  );
}
