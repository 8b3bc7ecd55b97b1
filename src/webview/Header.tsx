import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { count, cut, timeLabel } from '../base/text';
import { endingOf, isFailure } from '../history/runs';
import { Agents } from './Agents';
import { Icon, type IconName, Link, Switch } from './controls';
import { send } from './host';
import type { Overview } from './protocol';
import type { State } from './state';

interface Props {
  overview: Overview;
  state: State;
  onFilter: (filter: string) => void;
}

const TALLIES: [state: string, icon: IconName][] = [
  ['active', 'check'],
  ['withheld', 'warning'],
  ['broken', 'error'],
  ['off', 'blocked'],
  ['idle', 'info'],
];

/** The master switch, and at a glance: what is active, what is withheld and what failed last. */
export function Header({ overview, state, onFilter }: Props): VNode {
  const { runHooks, alerts, problemCount, problems } = overview;
  const master = useMemo(() => ({ on: runHooks }), [overview]);
  const hooks = Object.values(state.hooks);
  const [failure] = hooks
    .flatMap((hook) => {
      const run = state.runs[hook.id]?.find((candidate) => isFailure(candidate) && !candidate.test);
      return run ? [{ hook, run }] : [];
    })
    .sort((a, b) => b.run.at - a.run.at);

  return (
    <header>
      <div class="master">
        <h1>Run hooks</h1>
        <Switch value={master} label="Run hooks" onChange={(on) => send({ type: 'runHooks', on })} />
      </div>
      <p>
        {runHooks
          ? 'Hooks run when something happens in an AI chat. While this is off, no hook runs in any session.'
          : 'Off: no hook runs in any session.'}
        {!runHooks &&
          hooks.some(({ runBy }) => runBy.length > 0) &&
          ' Agents still run those that they load by themselves.'}
      </p>
      <Agents agents={state.agents} />
      {alerts.map((alert) => (
        <p class="callout warning" role="alert">
          <Icon name="warning" />
          <span>{alert}</span>
        </p>
      ))}

      <div class="glance">
        {TALLIES.map(([wanted, icon]) => {
          const amount = hooks.filter(({ status }) => status.state === wanted).length;
          return (
            amount > 0 && (
              <span class="with-icon">
                <Icon name={icon} />
                <Link onClick={() => onFilter(wanted)}>
                  {amount} {wanted}
                </Link>
              </span>
            )
          );
        })}
        {problemCount > 0 && (
          <span class="with-icon">
            <Icon name={problems[0]?.severity ?? 'warning'} />
            <Link onClick={() => document.getElementById('problems')?.focus()}>
              {count(problemCount, 'problem')}
            </Link>
          </span>
        )}
      </div>
      {failure && (
        <p class="with-icon last-failure">
          <Icon name="error" />
          <span>
            Last failure, {timeLabel(failure.run.at)}: {endingOf(failure.run)} in{' '}
            <Link onClick={() => onFilter(failure.hook.command)}>{cut(failure.hook.command, 70)}</Link>
          </span>
        </p>
      )}
    </header>
  );
}
