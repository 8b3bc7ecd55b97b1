import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Icon, Link } from './controls';
import { Group } from './Group';
import { Header } from './Header';
import { send } from './host';
import { Native } from './Native';
import { Problems } from './Problems';
import type { HookView, NativeView, Overview } from './protocol';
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
  const [filter, setFilter] = useState('');
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const all = Object.values(state.hooks);
  const fits = (text: string): boolean => words.every((word) => text.includes(word));
  const shown = new Set(all.filter((hook) => fits(searchText(hook))));
  const native = overview.native.filter((hook) => fits(nativeSearchText(hook)));
  const [found, total] = [shown.size + native.length, all.length + overview.native.length];
  const failedToLoad = overview.groups.some(({ files }) => files.some((file) => file.failed));

  return (
    <main class="settings" hidden={hidden}>
      <Header overview={overview} state={state} onFilter={setFilter} />
      {total > 0 && (
        <div class="filter-bar">
          <input
            class="filter"
            type="search"
            placeholder="Filter hooks"
            aria-label="Filter hooks"
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
          <span class="hint" role="status">
            {words.length > 0 && (found > 0 ? `${found} of ${total}` : 'No hooks match')}
          </span>
        </div>
      )}
      {total === 0 && !failedToLoad && <Empty overview={overview} />}
      {overview.groups.map((group) => {
        const hooks = group.hookIds.flatMap((id) => state.hooks[id] ?? []).filter((hook) => shown.has(hook));
        const filtering = words.length > 0 && total > 0;
        return (
          (!filtering || hooks.length > 0) && (
            <Group key={group.key} {...{ group, hooks, state, filtering }} />
          )
        );
      })}
      {native.length > 0 && <Native hooks={native} />}
      <Problems overview={overview} />
    </main>
  );
}

function searchText({ event, matcher, command, options, risks, source, status }: HookView): string {
  return [event, matcher, command, ...options.flat(), ...risks, source, status.state, status.badge]
    .join(' ')
    .toLowerCase();
}

function nativeSearchText({ event, matcher, command, badge, source }: NativeView): string {
  return [event, matcher, command, badge, source].join(' ').toLowerCase();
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
