import type { VNode } from 'preact';
import { isFailure } from '../base/results';
import { cut, timeLabel } from '../base/text';
import { endingOf, runFacts, type StoredRun } from '../history/runs';
import { Badge, Icon, type IconName, Link } from './controls';
import { send } from './host';

const MAX_INLINE_CHARS = 160;

export function Runs({ hookId, runs }: { hookId: string; runs: StoredRun[] }): VNode {
  if (runs.length === 0) return <p class="drawer hint">No runs yet</p>;
  return (
    <div class="drawer">
      <ol aria-label="Recent runs">
        {runs.map((run) => (
          <li key={run.id} class="run">
            <div class="row">
              <span class="time">{timeLabel(run.at)}</span>
              <Ending run={hasOwnBlock(run) ? { ...run, detail: undefined } : run} />
              {run.test && <Badge>Test</Badge>}
              <span class="actions hint">{runFacts(run).join(' · ')}</span>
            </div>
            {hasOwnBlock(run) && <code class="command">{run.detail}</code>}
          </li>
        ))}
      </ol>
      <Link onClick={() => send({ type: 'clearRuns', hookId })}>Clear runs</Link>
    </div>
  );
}

/** Only a short reason fits beside the time and the facts. */
function hasOwnBlock({ result, detail = '' }: StoredRun): boolean {
  return result === 'blocked' ? detail.length > MAX_INLINE_CHARS || detail.includes('\n') : detail !== '';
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
