import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count, timeLabel } from '../base/text';
import { getOrAdd } from '../base/values';
import { Button, Disclosure, Icon, Link } from './controls';
import { FileRow } from './FileRow';
import { HookRow } from './HookRow';
import { send } from './host';
import type { GroupView, HookView, TrustView } from './protocol';
import type { State } from './state';

interface Props {
  group: GroupView;
  hooks: HookView[];
  state: State;
  filtering: boolean;
}

export function Group({ group, hooks, state, filtering }: Props): VNode {
  const [expanded, setExpanded] = useState(!group.collapsed);
  return (
    <section class="group" aria-label={group.title}>
      <div class="row">
        <h2>{group.title}</h2>
        <p class="hint">{group.where}</p>
      </div>
      {group.trust && <TrustRow group={group} trust={group.trust} />}
      {group.transcript && <TranscriptRow groupKey={group.key} shared={group.transcript === 'shared'} />}
      {!filtering && (
        <ul class="files">
          {group.files.map((file) => (
            <FileRow key={file.path} file={file} history={state.histories[file.path]} />
          ))}
        </ul>
      )}
      {group.collapsed && !filtering && (
        <p>
          <Disclosure open={expanded} onClick={() => setExpanded(!expanded)}>
            {count(hooks.length, 'hook')}
          </Disclosure>
        </p>
      )}
      {(expanded || filtering || hooks.some(({ id }) => state.tests[id])) &&
        [...byEvent(hooks)].map(([event, listed]) => (
          <div key={event}>
            <h3>{event === 'Rule' ? 'Rules' : event}</h3>
            <ul class="hooks">
              {listed.map((hook) => (
                <HookRow
                  key={hook.id}
                  groupKey={group.key}
                  hook={hook}
                  runs={state.runs[hook.id]}
                  test={state.tests[hook.id]}
                />
              ))}
            </ul>
          </div>
        ))}
    </section>
  );
}

/** Rules first, as they are checked first. Each event's hooks stay in running order. */
function byEvent(hooks: HookView[]): Map<string, HookView[]> {
  const events = new Map<string, HookView[]>();
  for (const hook of hooks.toSorted((a, b) => Number(b.event === 'Rule') - Number(a.event === 'Rule')))
    getOrAdd(events, hook.event, () => []).push(hook);
  return events;
}

function TrustRow({ group, trust }: { group: GroupView; trust: TrustView }): VNode {
  const groupKey = group.key;
  const trusted = !trust.waits;
  const since = trust.since === undefined ? '' : `Trust given ${timeLabel(trust.since)}${trust.where ?? ''}.`;
  return (
    <div class={`callout trust ${trusted ? '' : 'warning'}`}>
      <Icon name={trusted ? 'shield' : 'warning'} />
      <div class="callout-text">
        <strong>{trust.label}</strong> <span class="hint">{`${trust.hint} ${since}`}</span>
      </div>
      <div class="actions">
        {trust.reviewLabel && (
          <Button primary={!trusted} onClick={() => send({ type: 'review', groupKey })}>
            {trust.reviewLabel}
          </Button>
        )}
        {trust.canStop && (
          <Button onClick={() => send({ type: 'stopTrusting', groupKey })}>Stop trusting</Button>
        )}
      </div>
    </div>
  );
}

function TranscriptRow({ groupKey, shared }: { groupKey: string; shared: boolean }): VNode {
  return (
    <p class="with-icon transcript">
      <Icon name={shared ? 'info' : 'warning'} />
      <span>
        {shared
          ? "These hooks get the chat's transcript."
          : "Hooks here read the chat's transcript, and get none."}{' '}
        <Link onClick={() => send({ type: 'shareTranscript', groupKey, on: !shared })}>
          {shared ? 'Stop sharing' : 'Share it with this group'}
        </Link>
      </span>
    </p>
  );
}
