import { structuredPatch, type StructuredPatchHunk } from 'diff';
import type { Question } from '../ui';
import { linesOf } from './textFile';

/** Diffing unlike texts takes quadratic time, on the thread that all extensions share. */
const TIME_LIMIT_MS = 100;

export function hunksBetween(before: string, after: string): StructuredPatchHunk[] {
  const options = { context: 3, timeout: TIME_LIMIT_MS };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  return patch?.hunks ?? [wholeFileHunk(linesOf(before), linesOf(after))];
}

export function diffPreview(before: string, after: string): Question['code'] {
  const lines = hunksBetween(before, after).flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => line.replace(/\r$/, '')),
  ]);
  return lines.length > 0 ? { language: 'diff', text: lines.join('\n') } : undefined;
}

function wholeFileHunk(before: string[], after: string[]): StructuredPatchHunk {
  const lines = [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  return { oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length, lines };
}
