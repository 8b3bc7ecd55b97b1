import type { VNode } from 'preact';
import { timeLabel } from '../base/text';
import { Button, Icon, Link } from './controls';
import { send } from './host';
import type { Overview } from './protocol';

export function Problems({
  overview: { problems, problemCount, lastGoodScan },
}: {
  overview: Overview;
}): VNode {
  return (
    <section class="group problems" aria-label="Problems">
      <div class="row">
        <h2 id="problems" tabIndex={-1}>
          Problems
        </h2>
        <span class="actions">
          <span class="hint" role="status">
            {lastGoodScan === undefined
              ? 'No scan has read every file yet'
              : `Last good scan: ${timeLabel(lastGoodScan)}`}
          </span>
          <Button onClick={() => send({ type: 'rescan' })}>Rescan</Button>
        </span>
      </div>
      {problemCount === 0 && <p class="hint">No problems found.</p>}
      <ul>
        {problems.map(({ severity, message, file, line, source }) => (
          <li class="problem with-icon">
            <span role="img" aria-label={severity}>
              <Icon name={severity} />
            </span>
            <span>
              {message} <Link onClick={() => send({ type: 'openFile', file, line })}>{source}</Link>
            </span>
          </li>
        ))}
      </ul>
      {problemCount > problems.length && <p class="hint">and {problemCount - problems.length} more</p>}
      <p>
        <Link onClick={() => send({ type: 'why' })}>Why didn't my hook run?</Link>
      </p>
    </section>
  );
}
