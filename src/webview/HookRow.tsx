import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { StoredRun } from '../history/runs';
import { cut } from '../base/text';
import { Badge, Disclosure, Link, Switch } from './controls';
import { HookSummary } from './HookSummary';
import { send } from './host';
import type { HookView } from './protocol';
import { Ending, Runs } from './Runs';
import type { TestState } from './state';
import { Test } from './Test';

const TONES: Record<string, 'warning' | 'error' | undefined> = { withheld: 'warning', broken: 'error' };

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
  const { id: hookId, status } = hook;
  const value = useMemo(() => ({ on: hook.on === true }), [hook]);
  // A test is open from when its sample arrives until the user closes it.
  const [closedTest, setClosedTest] = useState<TestState>();
  const testing = test !== undefined && test !== closedTest;
  const [last] = runs;
  const footer = (
    <span class="hook-footer">
      <Disclosure open={open} onClick={() => setOpen(!open)}>
        Recent runs ({runs.length})
      </Disclosure>
      {hook.testable && (
        <Disclosure
          open={testing}
          onClick={() => (testing ? setClosedTest(test) : send({ type: 'sample', hookId }))}
        >
          Test
        </Disclosure>
      )}
      {last && !open && <Ending run={last} brief />}
    </span>
  );
  return (
    <li class={`hook switchable ${status.state}`}>
      {hook.on !== undefined && (
        <Switch
          value={value}
          label={`${hook.event} hook ${cut(hook.command, 80)}`}
          onChange={(on) => send({ type: 'switch', hookId, on })}
        />
      )}
      <HookSummary hook={hook} footer={footer}>
        {status.badge && <Badge tone={TONES[status.state]}>{status.badge}</Badge>}
        {hook.runBy.map((agent) => (
          <Badge>{agent}</Badge>
        ))}
        {status.approvable && (
          <Link onClick={() => send({ type: 'review', groupKey })}>Review the change</Link>
        )}
        <span class="hook-source">
          <Link onClick={() => send({ type: 'openHook', hookId })}>{hook.source}</Link>
        </span>
      </HookSummary>
      {testing && <Test hookId={hookId} test={test} />}
      {open && <Runs hookId={hookId} runs={runs} />}
    </li>
  );
}
