import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Review } from './Review';
import { Settings } from './Settings';
import type { State } from './state';

export function App({ state }: { state: State }): VNode {
  const { overview, review } = state;
  const reviewing = review !== undefined;
  const left = useRef<{ scroll: number; focus: Element | null }>(undefined);
  if (reviewing) left.current ??= { scroll: window.scrollY, focus: document.activeElement };

  // Coming back from a review returns to the place it was opened from.
  useLayoutEffect(() => {
    if (reviewing || !left.current) return;
    const { scroll, focus } = left.current;
    left.current = undefined;
    const target = focus?.isConnected && focus !== document.body ? focus : document.querySelector('.filter');
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
    window.scrollTo(0, scroll);
  }, [reviewing]);

  return (
    <>
      {overview && <Settings overview={overview} state={state} hidden={reviewing} />}
      {review && <Review review={review} contents={state.contents} />}
    </>
  );
}
