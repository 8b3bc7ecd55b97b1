import type { ComponentChildren, VNode } from 'preact';
import { Icon } from './controls';
import type { HookFacts } from './protocol';

interface Props {
  hook: HookFacts;
  /** Goes beside the event. */
  children?: ComponentChildren;
}

/** What a hook is: when it runs, and what. */
export function HookSummary({ hook, children }: Props): VNode {
  const condition = hook.options.find(([label]) => label === 'if');
  return (
    <>
      <div class="hook-title">
        <strong>{hook.event}</strong>
        <span class="matcher">{hook.matcher}</span>
        {condition && (
          <span class="condition">
            if <code>{condition[1]}</code>
          </span>
        )}
        {children}
      </div>
      <code class="command">{hook.command}</code>
      <div class="facts">
        {hook.risks.length > 0 && (
          <span class="risks with-icon">
            <Icon name="info" />
            {hook.risks.join(', ')}
          </span>
        )}
        {hook.options
          .filter((option) => option !== condition)
          .map(([label, value]) => (
            <span>
              {label} <span class="fact-value">{value}</span>
            </span>
          ))}
        {hook.watches !== undefined && (
          <span>{hook.watches ? `Watches ${hook.watches}` : 'No script watched'}</span>
        )}
      </div>
    </>
  );
}
