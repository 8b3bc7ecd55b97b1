import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../base/text';
import { endingOf, type StoredRun } from '../history/runs';
import { Choice, Icon, Link } from './controls';
import { Group } from './Group';
import { type RowState, rowStateOf, STATE_ICONS } from './HookRow';
import { send } from './host';
import { Native } from './Native';
import { Problems } from './Problems';
import type { HookView, Overview } from './protocol';
import type { State } from './state';

export function HookList({ overview, state }: { overview: Overview; state: State }): VNode {
  const [filter, setFilter] = useState('');
  const [only, setOnly] = useState<RowState>();
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = (text: () => string): boolean =>
    words.length === 0 || words.every((word) => text().toLowerCase().includes(word));
  const all = Object.values(state.hooks);
  const states = new Map(all.map((hook) => [hook, rowStateOf(hook, state.runs[hook.id])]));
  const found = all.filter(
    (hook) => (!only || states.get(hook) === only) && fits(() => searchText(hook, state.runs[hook.id])),
  );
  // A hook that is being tested stays, so that its test is neither hidden nor started afresh.
  const shown = new Set([...found, ...all.filter(({ id }) => state.tests[id])]);
  const native = only
    ? []
    : overview.native.filter((hook) =>
        fits(() => [hook.event, hook.matcher, hook.command, hook.badge, hook.source].join(' ')),
      );
  const [total, matches] = [all.length + overview.native.length, found.length + native.length];
  const filtering = total > 0 && (words.length > 0 || only !== undefined);
  const failedToLoad = overview.groups.some(({ files }) => files.some((file) => file.failed));

  return (
    <>
      <div class="filter-bar" hidden={total === 0 && overview.problemCount === 0}>
        <input
          class="filter"
          type="search"
          placeholder="Filter hooks"
          aria-label="Filter hooks"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <span class="hint" role="status">
          {filtering && (matches > 0 ? `${matches} of ${total}` : 'No hooks match')}
        </span>
        <div class="glance">
          {(Object.keys(STATE_ICONS) as RowState[]).map((wanted) => {
            const amount = [...states.values()].filter((one) => one === wanted).length;
            return (
              (amount > 0 || only === wanted) && (
                <Choice
                  key={wanted}
                  chosen={only === wanted}
                  onClick={() => setOnly(only === wanted ? undefined : wanted)}
                >
                  <Icon name={STATE_ICONS[wanted]} />
                  {amount} {wanted}
                </Choice>
              )
            );
          })}
          {overview.problemCount > 0 && (
            <span class="with-icon">
              <Icon name={overview.problems[0]?.severity ?? 'warning'} />
              <Link onClick={() => document.getElementById('problems')?.focus()}>
                {count(overview.problemCount, 'problem')}
              </Link>
            </span>
          )}
        </div>
      </div>
      {all.length === 0 && !failedToLoad && <Empty overview={overview} />}
      {overview.groups.map((group) => {
        const hooks = group.hookIds.flatMap((id) => state.hooks[id] ?? []).filter((hook) => shown.has(hook));
        return (
          (!filtering || hooks.length > 0) && (
            <Group key={group.key} {...{ group, hooks, state, filtering }} />
          )
        );
      })}
      {native.length > 0 && <Native hooks={native} />}
      <Problems overview={overview} />
    </>
  );
}

function searchText(hook: HookView, runs: StoredRun[] = []): string {
  const { event, matcher, command, options, risks, source, status, runBy } = hook;
  const state = rowStateOf(hook, runs);
  const last = runs[0] ? endingOf(runs[0]) : '';
  return [
    event,
    matcher,
    command,
    ...options.flat(),
    ...risks,
    source,
    state,
    state === 'failing' ? 'failed' : '',
    status.badge,
    ...runBy,
    last,
  ].join(' ');
}

function Empty({ overview }: { overview: Overview }): VNode {
  const file = overview.groups.flatMap(({ files }) => files).findLast(({ own }) => own);
  return (
    <section class="empty" aria-label="No hooks yet">
      <Icon name="shield" />
      <h2>No hooks yet</h2>
      <p class="hint">
        A hook is a command that runs when something happens in an AI chat. Ask for one in chat:
      </p>
      <code class="command">@hookline add a hook that blocks force pushes</code>
      {file && (
        <p class="hint">
          Or add it to <Link onClick={() => send({ type: 'openFile', file: file.path })}>{file.label}</Link>{' '}
          yourself.
        </p>
      )}
    </section>
  );
}
