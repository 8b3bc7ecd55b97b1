import type { VNode } from 'preact';
import type { FileChangeView } from './protocol';

const SIGNS = { added: '+', removed: '−', same: '', gap: '' };

export function Diff({ lines }: Pick<FileChangeView, 'lines'>): VNode {
  return (
    <div class="diff">
      {lines.map(({ kind, text }) => (
        <div class={`diff-line ${kind}`}>
          <span
            class="diff-sign"
            role={SIGNS[kind] ? 'img' : undefined}
            aria-label={SIGNS[kind] ? kind : undefined}
          >
            {SIGNS[kind]}
          </span>
          <span class="diff-text">{text}</span>
        </div>
      ))}
    </div>
  );
}
