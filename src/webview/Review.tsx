import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './controls';
import { Diff } from './Diff';
import { HookSummary } from './HookSummary';
import { send } from './host';
import type { FileChangeView, ReviewView } from './protocol';

/** The full list. It never updates by itself: its button approves what the user has been reading. */
export function Review({ review }: { review: ReviewView }): VNode {
  const { groupKey, fingerprint, action, firstTime, hookChanges, scriptChanges } = review;
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    heading.current?.focus();
    window.scrollTo(0, 0);
  }, [fingerprint]);

  const scripts = scriptChanges.map((change) => <Change change={change} open={!firstTime} />);

  return (
    <main class="review" onKeyDown={({ key }) => key === 'Escape' && send({ type: 'review' })}>
      <h1 ref={heading} tabIndex={-1}>
        {review.title}
      </h1>
      <p>{review.body}</p>
      <p class="hint">
        Trust covers the hooks as listed and the content of the scripts they are shown to watch. It does not
        cover everything that those programs go on to do.
      </p>

      {!firstTime && hookChanges.length + scripts.length > 0 && (
        <section>
          <h2>What changed</h2>
          {hookChanges.map((change) => (
            <Change change={change} open />
          ))}
          {scripts}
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

      {firstTime && scripts.length > 0 && (
        <section>
          <h2>Scripts</h2>
          {scripts}
        </section>
      )}

      <div class="review-actions">
        {action && (
          <>
            <Button primary onClick={() => send({ type: 'trust', groupKey, fingerprint })}>
              {action}
            </Button>
            <Button onClick={() => send({ type: 'notNow', groupKey, fingerprint })}>Not now</Button>
          </>
        )}
        <Button onClick={() => send({ type: 'review' })}>Back</Button>
      </div>
    </main>
  );
}

function Change({ change, open }: { change: FileChangeView; open: boolean }): VNode {
  return (
    <details class="change" open={open}>
      <summary>{change.name}</summary>
      <Diff lines={change.lines} />
    </details>
  );
}
