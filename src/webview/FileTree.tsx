import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { count } from '../base/text';
import { type FileNode, fileTree } from '../status/fileTree';
import { Diff } from './Diff';
import { send } from './host';
import type { ReviewView } from './protocol';
import type { State } from './state';

interface Props {
  review: ReviewView;
  contents: State['contents'];
}

/** A folder with more than this stays closed, unless the whole tree is small. */
const OPEN_UP_TO = 12;

/** A review's code. A file's content is fetched when it is opened. */
export function FileTree(props: Props): VNode {
  const { files } = props.review;
  const nodes = useMemo(() => fileTree(files.map(({ name }) => name)), [files]);
  return (
    <div class="tree">
      {nodes.map((node) => (
        <Node key={props.review.ticket + node.name} {...props} node={node} isAlone={nodes.length === 1} />
      ))}
    </div>
  );
}

function Node({ node, isAlone, ...props }: Props & { node: FileNode; isAlone?: boolean }): VNode {
  const { ticket, files, filesOpen } = props.review;
  const { index, name, children, size } = node;
  const [open, setOpen] = useState(
    index === undefined ? isAlone === true || files.length <= OPEN_UP_TO : filesOpen,
  );
  const lines = index === undefined ? undefined : props.contents[index];
  useEffect(() => {
    if (open && index !== undefined && !lines) send({ type: 'content', ticket, index });
  }, [open, lines]);

  const note = index === undefined ? count(size, 'file') : files[index]?.badge;
  return (
    <details
      class={index === undefined ? 'tree-folder' : 'change'}
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        {name} {note && <span class="hint">{note}</span>}
      </summary>
      {open && lines && <Diff lines={lines} />}
      {open && children.map((child) => <Node key={child.name} {...props} node={child} />)}
    </details>
  );
}
