import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { cut } from '../base/text';
import { isFailing, type StoredRun } from '../history/runs';
import { Badge, Icon, IconButton, type IconName, Link, Switch } from './controls';
import { HookSummary } from './HookSummary';
import { change, send } from './host';
import type { HookView } from './protocol';
import { Ending, Runs } from './Runs';
import type { TestState } from './state';
import { Test } from './Test';

export type RowState = HookView['status']['state'] | 'failing' | 'in Full access';

export const STATE_ICONS: Record<RowState, IconName> = {
  active: 'check',
  withheld: 'warning',
  'in Full access': 'warning',
  failing: 'error',
  broken: 'error',
  off: 'blocked',
  idle: 'info',
};

export function rowStateOf({ status: { state, inFullAccess } }: HookView, runs: StoredRun[] = []): RowState {
  if (inFullAccess) return 'in Full access';
  return state === 'active' && isFailing(runs) ? 'failing' : state;
}

interface Props {
  groupKey: string;
  hook: HookView;
  runs?: StoredRun[];
  test?: TestState;
}

/** Preact skips a node that it has seen before, so a row is drawn again only when its own hook or runs change. */
export function HookRow({ groupKey, hook, runs, test }: Props): VNode {
  return useMemo(
    () => <Row {...{ groupKey, hook, runs, test }} />,
    [groupKey, hook, runs?.length ? runs : undefined, test],
  );
}

function Row({ groupKey, hook, runs = [], test }: Props): VNode {
  const [open, setOpen] = useState(false);
  const { id: hookId, status, runBy } = hook;
  const value = useMemo(() => ({ on: hook.on === true }), [hook]);
  const state = status.inFullAccess ? status.state : rowStateOf(hook, runs);
  const [last] = runs;
  const [, condition] = hook.options.find(([label]) => label === 'if') ?? [];
  const tone = ({ withheld: 'warning', broken: 'error' } as Record<string, 'warning' | 'error'>)[state];
  const toggleTest = (): void => {
    send({ type: test ? 'cancelTest' : 'sample', hookId });
    if (test) change({ type: 'closeTest', hookId });
  };

  return (
    <li class={`hook listed ${state}`}>
      <div class="line">
        {hook.on === undefined ? (
          <span class="no-switch">
            <Icon name="shield" />
          </span>
        ) : (
          <Switch
            value={value}
            label={`${hook.event} hook ${cut(hook.command, 80)}`}
            onChange={(on) => send({ type: 'switch', hookId, on })}
          />
        )}
        <button type="button" class="what disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Icon name="chevron" />
          <span class="trigger" title={condition ? `${hook.matcher}, if ${condition}` : hook.matcher}>
            {condition ?? hook.matcher}
          </span>
          <code>{hook.command}</code>
        </button>
        {status.badge && <Badge tone={tone}>{status.badge}</Badge>}
        {runBy[0] && (state !== 'active' || !last) && <Badge>{runBy[0]}</Badge>}
        {status.approvable && (
          <Link onClick={() => send({ type: 'review', groupKey })}>Review the change</Link>
        )}
        {last && !status.badge && <Ending run={last} brief />}
        <IconButton
          icon="history"
          label={`Recent runs (${runs.length})`}
          open={open}
          onClick={() => setOpen(!open)}
        >
          {runs.length}
        </IconButton>
        {hook.testable ? (
          <IconButton icon="play" label="Test" open={test !== undefined} onClick={toggleTest} />
        ) : (
          <span class="icon-button" />
        )}
      </div>
      {open && (
        <div class="details">
          <HookSummary hook={hook}>
            {runBy.map((agent) => (
              <Badge>{agent}</Badge>
            ))}
            <span class="hook-source">
              <Link onClick={() => send({ type: 'openHook', hookId })}>{hook.source}</Link>
            </span>
          </HookSummary>
          <Runs hookId={hookId} runs={runs} />
        </div>
      )}
      {test && <Test hookId={hookId} test={test} />}
    </li>
  );
}
