import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button, Icon } from './controls';
import { Diff } from './Diff';
import { FileTree } from './FileTree';
import { HookSummary } from './HookSummary';
import { send } from './host';
import type { ReviewView } from './protocol';
import type { State } from './state';

/** The full list. It never updates by itself: its button approves what the user has been reading. */
export function Review({ review, contents }: { review: ReviewView; contents: State['contents'] }): VNode {
  const { groupKey, ticket, action, isChange, hookChanges, files } = review;
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus();
    window.scrollTo(0, 0);
  }, [ticket]);

  const scripts = files.length > 0 && (
    <>
      <p>{review.summary}</p>
      <FileTree review={review} contents={contents} />
    </>
  );

  return (
    <main class="review" onKeyDown={({ key }) => key === 'Escape' && send({ type: 'review' })}>
      <h1 ref={heading} tabIndex={-1}>
        {review.title}
      </h1>
      <p>{review.body}</p>
      <p class="hint">{review.coverage}</p>
      {review.alerts.map((alert) => (
        <p class="callout warning">
          <Icon name="error" />
          <span>{alert}</span>
        </p>
      ))}

      {(hookChanges.length > 0 || (isChange && scripts)) && (
        <section>
          <h2>What changed</h2>
          {hookChanges.map((change) => (
            <details class="change" open>
              <summary>{change.name}</summary>
              <Diff lines={change.lines} />
            </details>
          ))}
          {isChange && scripts}
        </section>
      )}

      <section hidden={review.hooks.length === 0}>
        <h2>{action === 'Approve' ? 'Hooks that are withheld' : 'Hooks'}</h2>
        <ul class="hooks">
          {review.hooks.map((hook) => (
            <li class="hook">
              <HookSummary hook={hook}>
                <span class="hook-source">{hook.source}</span>
              </HookSummary>
            </li>
          ))}
        </ul>
      </section>

      {!isChange && scripts && (
        <section>
          <h2>Code</h2>
          {scripts}
        </section>
      )}

      <div class="review-actions">
        {action && (
          <>
            <Button primary onClick={() => send({ type: 'trust', groupKey, ticket })}>
              {action}
            </Button>
            <Button onClick={() => send({ type: 'notNow', ticket })}>Not now</Button>
          </>
        )}
        <Button onClick={() => send({ type: 'review' })}>Back</Button>
      </div>
    </main>
  );
}
