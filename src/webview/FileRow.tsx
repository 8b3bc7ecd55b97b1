import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { timeLabel } from '../base/text';
import { Badge, Disclosure, Icon, Link } from './controls';
import { send } from './host';
import type { FileView } from './protocol';
import type { History } from './state';

export function FileRow({ file, history }: { file: FileView; history?: History }): VNode {
  const [open, setOpen] = useState(false);
  const toggle = (): void => {
    if (!open) send({ type: 'history', file: file.path });
    setOpen(!open);
  };
  return (
    <li class="file">
      <div class="row">
        <span class="with-icon">
          <Icon name="file" />
          <span>{file.label}</span>
        </span>
        {file.badge && <Badge>{file.badge}</Badge>}
        {file.failed ? <Badge tone="error">{file.summary}</Badge> : <span class="hint">{file.summary}</span>}
        <span class="actions">
          {file.own && (
            <Disclosure open={open} onClick={toggle}>
              History
            </Disclosure>
          )}
          <Link onClick={() => send({ type: 'openFile', file: file.path })}>Open file</Link>
        </span>
      </div>
      {open && history && <Versions file={file.path} history={history} />}
    </li>
  );
}

function Versions({ file, history: { versions, failure } }: { file: string; history: History }): VNode {
  if (versions.length === 0) return <p class="drawer hint">{failure ?? 'No versions yet'}</p>;
  return (
    <ol class="drawer" aria-label="Versions">
      {versions.map(({ at, hash, origin, facts, current }) => (
        <li key={at} class="version row">
          <span class="time">{timeLabel(at)}</span>
          <span>{origin}</span>
          <span class="hint">{facts.join(' · ')}</span>
          {current && <Badge>Current</Badge>}
          <span class="actions">
            {!current && <Link onClick={() => send({ type: 'restore', file, at, hash })}>Restore</Link>}
            <Link onClick={() => send({ type: 'view', file, at, hash })}>View</Link>
          </span>
        </li>
      ))}
    </ol>
  );
}
