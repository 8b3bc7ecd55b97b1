import type { VNode } from 'preact';
import { Badge, Link } from './controls';
import { send } from './host';
import type { NativeView } from './protocol';

/** Hooks that only their own agent runs, so they have no switch, trust or runs. */
export function Native({ hooks }: { hooks: NativeView[] }): VNode {
  return (
    <section class="group native" aria-label="Agents' own hooks">
      <h2>Agents' own hooks</h2>
      <p class="hint">
        Each agent runs these itself, whatever you trust or switch here. Hookline only lists and checks them.
      </p>
      <ul class="hooks">
        {hooks.map(({ event, matcher, command, badge, source, file, line, failed }) => (
          <li class="hook">
            <div class="hook-title">
              {failed ? <Badge tone="error">Failed to load</Badge> : <strong>{event}</strong>}
              {matcher && <span class="matcher">{matcher}</span>}
              <Badge>{badge}</Badge>
              <span class="hook-source">
                <Link onClick={() => send({ type: 'openFile', file, line })}>{source}</Link>
              </span>
            </div>
            {command && <code class="command">{command}</code>}
          </li>
        ))}
      </ul>
    </section>
  );
}
