import type { VNode } from 'preact';
import { Activity } from './Activity';
import { Header } from './Header';
import { HookList } from './HookList';
import type { Overview } from './protocol';
import type { State } from './state';

export function Settings({
  overview,
  state,
  hidden,
}: {
  overview: Overview;
  state: State;
  hidden: boolean;
}): VNode {
  return (
    <main class="settings" hidden={hidden}>
      <Header overview={overview} state={state} />
      <div hidden={state.tab !== 'Hooks'}>
        <HookList overview={overview} state={state} />
      </div>
      {state.tab === 'Activity' && <Activity activity={state.activity} />}
    </main>
  );
}
