import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Agents } from './Agents';
import { Choice, Icon, Switch } from './controls';
import { change, send } from './host';
import type { Overview } from './protocol';
import type { State, Tab } from './state';

const TABS: Tab[] = ['Hooks', 'Activity'];

export function Header({ overview, state }: { overview: Overview; state: State }): VNode {
  const { runHooks, alerts } = overview;
  const master = useMemo(() => ({ on: runHooks }), [overview]);
  const someRunAnyway = !runHooks && Object.values(state.hooks).some(({ runBy }) => runBy.length > 0);
  return (
    <header>
      <div class="master">
        <h1>Run hooks</h1>
        <Switch value={master} label="Run hooks" onChange={(on) => send({ type: 'runHooks', on })} />
        <p class="hint">
          {runHooks ? 'While this is off, no hook runs in any session.' : 'Off: no hook runs in any session.'}
          {someRunAnyway && ' Agents still run those that they load by themselves.'}
        </p>
      </div>
      <Agents agents={state.agents} />
      {alerts.map((alert) => (
        <p class="callout warning" role="alert">
          <Icon name="warning" />
          <span>{alert}</span>
        </p>
      ))}
      <nav class="tabs" aria-label="Views">
        {TABS.map((tab) => (
          <Choice chosen={state.tab === tab} onClick={() => change({ type: 'tab', tab })}>
            {tab}
          </Choice>
        ))}
      </nav>
    </header>
  );
}
