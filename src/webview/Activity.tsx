import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { count } from '../base/text';
import { noiseOf } from '../history/runs';
import { Choice, Icon, Link } from './controls';
import { send } from './host';
import type { ActivityView } from './protocol';

type Days = 1 | 7 | 30;
type Row = ActivityView['agents'][number] | ActivityView['hooks'][number];

const SPANS: [Days, string][] = [
  [1, '24 hours'],
  [7, '7 days'],
  [30, '30 days'],
];
const KINDS = ['blocked', 'asked', 'failed'] as const;

export function Activity({ activity }: { activity?: ActivityView }): VNode {
  const [days, setDays] = useState<Days>(7);
  const [noisiestFirst, setNoisiestFirst] = useState(false);
  useLayoutEffect(() => {
    send({ type: 'activity', days });
    return () => send({ type: 'activity' });
  }, [days]);
  const hooks =
    activity?.hooks.toSorted(
      (a, b) => (noisiestFirst ? noiseOf(b) - noiseOf(a) : 0) || b.totalMs - a.totalMs,
    ) ?? [];
  const longest = Math.max(1, ...hooks.map(({ totalMs }) => totalMs));

  return (
    <section class="activity" aria-label="Activity">
      <div class="row">
        {SPANS.map(([span, label]) => (
          <Choice chosen={days === span} onClick={() => setDays(span)}>
            {label}
          </Choice>
        ))}
        <span class="actions">
          <Link onClick={() => send({ type: 'export' })}>Export as JSON lines</Link>
        </span>
      </div>
      {activity && hooks.length === 0 && (
        <p class="hint">No hook or rule has run in the open folders in this time.</p>
      )}
      {activity && hooks.length > 0 && (
        <>
          <div class="row">
            <h2>By agent</h2>
            <span class="actions legend">
              {KINDS.map((kind) => (
                <span class={kind}>{kind}</span>
              ))}
            </span>
          </div>
          <ul aria-label="By agent">
            {activity.agents.map((agent) => (
              <Figures
                key={agent.name}
                row={agent}
                activity={activity}
                title={<strong>{agent.name}</strong>}
              />
            ))}
          </ul>
          <div class="row">
            <h2>By hook</h2>
            <span class="actions">
              <Choice chosen={!noisiestFirst} onClick={() => setNoisiestFirst(false)}>
                Slowest first
              </Choice>
              <Choice chosen={noisiestFirst} onClick={() => setNoisiestFirst(true)}>
                Noisiest first
              </Choice>
            </span>
          </div>
          <ul aria-label="By hook">
            {hooks.map((hook) => (
              <Figures
                key={hook.id}
                row={hook}
                activity={activity}
                title={<code title={hook.command}>{hook.command}</code>}
                share={hook.totalMs / longest}
              />
            ))}
          </ul>
          {activity.moreHooks > 0 && (
            <p class="hint">and {count(activity.moreHooks, 'quick and quiet hook')}</p>
          )}
        </>
      )}
    </section>
  );
}

/** One agent or hook: its totals and a chart, which opens to the same as a table. `share` is its part of the time taken. */
function Figures({
  row,
  activity,
  title,
  share,
}: {
  row: Row;
  activity: ActivityView;
  title: VNode;
  share?: number;
}): VNode {
  const [open, setOpen] = useState(false);
  const totals = [
    count(row.runs, 'run'),
    ...KINDS.flatMap((kind) => (row[kind] > 0 ? `${row[kind].toLocaleString('en-US')} ${kind}` : [])),
  ];
  return (
    <li class="figures">
      <button type="button" class="what disclosure" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name="chevron" />
        <span class="named">
          {title}
          <span class="hint">{totals.join(', ')}</span>
        </span>
        {'totalMs' in row && row.totalMs > 0 && (
          <span class="taken">
            <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
              <rect width={share} height="1" />
            </svg>
            <span class="hint">
              {durationLabel(row.totalMs)} in all · median {durationLabel(row.medianMs)} · p95{' '}
              {durationLabel(row.p95Ms)}
            </span>
          </span>
        )}
        <Chart series={row.series} withQuiet={'totalMs' in row} />
      </button>
      {open && <Table series={row.series} activity={activity} />}
    </li>
  );
}

/** Stacked bars. With `withQuiet` they stand for all runs, and else only for those that got in the way. */
function Chart({ series, withQuiet }: { series: Row['series']; withQuiet: boolean }): VNode {
  const heightOf = (step: Row['series'][number]): number => (withQuiet ? step.runs : noiseOf(step));
  const top = Math.max(1, ...series.map(heightOf));
  const bars = series.flatMap((step, index) => {
    let y = top;
    const parts = [
      ...KINDS.map((kind) => [kind, step[kind]] as const),
      ['quiet', heightOf(step) - noiseOf(step)] as const,
    ];
    return parts.flatMap(([kind, amount]) =>
      amount > 0 ? <rect class={kind} x={index + 0.12} width="0.76" y={(y -= amount)} height={amount} /> : [],
    );
  });
  return (
    <svg class="chart" viewBox={`0 0 ${series.length} ${top}`} preserveAspectRatio="none" aria-hidden="true">
      {bars}
    </svg>
  );
}

function Table({
  series,
  activity: { steps, days },
}: {
  series: Row['series'];
  activity: ActivityView;
}): VNode {
  const format = new Intl.DateTimeFormat(
    undefined,
    days === 1 ? { weekday: 'short', hour: 'numeric' } : { dateStyle: 'medium' },
  );
  const columns = ['runs', ...KINDS] as const;
  return (
    <table class="drawer">
      <tr>
        {[days === 1 ? 'hour' : 'day', ...columns].map((name) => (
          <th scope="col">{name}</th>
        ))}
      </tr>
      {series.map(
        (step, index) =>
          step.runs > 0 && (
            <tr>
              <th scope="row">{format.format(steps[index])}</th>
              {columns.map((name) => (
                <td>{step[name]}</td>
              ))}
            </tr>
          ),
      )}
    </table>
  );
}

function durationLabel(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}
