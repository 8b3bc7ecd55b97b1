// What a review says about a group's code, in the panel and in a terminal alike.
import { toPosix } from '../base/paths';
import { count, visibleLine } from '../base/text';
import { folderOfKey } from '../hooks/sources/group';
import type { CheckedScript } from '../trust/code/approved';
import type { Review } from '../trust/review';

export const COVERAGE =
  'Trust covers the hooks as listed and the code shown with them. It does not cover installed packages, anything downloaded, or the tests and settings that a tool finds by itself.';

/** Up to this many files are shown open. */
export const FEW_FILES = 8;

interface ReviewedCode {
  /** All of the code, or after a change only what has changed. */
  scripts: CheckedScript[];
  /** For each of those. A file that is not the group's own is named with its folder. */
  names: string[];
  /** Whether that is a change to something that was approved. */
  isChange: boolean;
  summary: string;
}

export function reviewedCode({ group, scripts: all, trust }: Review): ReviewedCode {
  const waiting = all.filter(({ approved }) => !approved);
  const isFirst = trust === 'untrusted' || (trust === 'trusted' && all.every(({ state }) => state === 'new'));
  const isChange = !isFirst && (waiting.length > 0 || trust === 'changed');
  const scripts = (isChange ? waiting : all).filter(({ fault }) => !fault);
  const names = scripts.map(({ owner, name }) =>
    visibleLine(owner === group.key ? name : `${toPosix(folderOfKey(owner) ?? '')}/${name}`),
  );
  const changes = (['changed', 'new', 'deleted'] as const).flatMap((wanted) => {
    const { length } = scripts.filter(({ state }) => state === wanted);
    return length > 0 ? `${count(length, 'file')} ${wanted === 'new' ? 'added' : wanted}` : [];
  });
  const unchanged = all.length - waiting.length;
  const summary = isChange
    ? `${changes.join(', ')}.${unchanged > 0 ? ` ${count(unchanged, 'other')} ${unchanged === 1 ? 'is' : 'are'} as you approved.` : ''}`
    : `${count(scripts.length, 'file')}. If one changes, the hooks that may load it are withheld until you approve that.`;
  return { scripts, names, isChange, summary };
}
