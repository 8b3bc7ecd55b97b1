import type { VNode } from 'preact';
import { cut, timeLabel } from '../base/text';
import { endingOf, isFailure, runFacts, type StoredRun } from '../history/runs';
import { Badge, Icon, type IconName, Link } from './controls';
import { send } from './host';

export function Runs({ hookId, runs }: { hookId: string; runs: StoredRun[] }): VNode {
  if (runs.length === 0) return <p class="drawer hint">No runs yet</p>;
  return (
    <div class="drawer">
      <ol aria-label="Recent runs">
        {runs.map((run) => (
          <li key={run.id} class="run">
            <div class="row">
              <span class="time">{timeLabel(run.at)}</span>
              <Ending run={run} />
              {run.test && <Badge>Test</Badge>}
              <span class="actions hint">{runFacts(run).join(' · ')}</span>
            </div>
            {run.detail && run.result !== 'blocked' && <code class="command">{run.detail}</code>}
          </li>
        ))}
      </ol>
      <Link onClick={() => send({ type: 'clearRuns', hookId })}>Clear runs</Link>
    </div>
  );
}

export function Ending({ run, brief }: { run: StoredRun; brief?: boolean }): VNode {
  return (
    <span
      class="ending with-icon"
      title={brief ? `${timeLabel(run.at)}: ${run.detail ?? endingOf(run)}` : undefined}
    >
      <Icon name={iconOf(run)} />
      <span>{brief ? cut(endingOf(run), 60) : endingOf(run)}</span>
    </span>
  );
}

function iconOf(run: StoredRun): IconName {
  if (isFailure(run)) return 'error';
  if (run.result === 'ran' || run.result === 'reminded') return 'check';
  return run.result === 'asked' ? 'question' : 'blocked';
}
