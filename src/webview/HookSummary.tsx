import type { ComponentChildren, VNode } from 'preact';
import type { HookFacts } from './protocol';

/** What a hook is: when it runs, and what. `children` go beside the event. */
export function HookSummary({ hook, children }: { hook: HookFacts; children?: ComponentChildren }): VNode {
  return (
    <>
      <div class="hook-title">
        <strong>{hook.event}</strong>
        <span class="matcher">{hook.matcher}</span>
        {children}
      </div>
      <code class="command">{hook.command}</code>
      <div class="facts">
        {hook.options.map(([label, value]) => (
          <span>
            {label} <span class="fact-value">{value}</span>
          </span>
        ))}
        <span>{hook.scripts.length > 0 ? `Watches ${hook.scripts.join(', ')}` : 'No script watched'}</span>
      </div>
    </>
  );
}
