import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { linesOf } from './text';

/** Diffing unlike texts takes quadratic time, on the thread that all extensions share. */
export const DIFF_TIME_MS = 100;

export function hunksBetween(before: string, after: string): StructuredPatchHunk[] {
  const options = { context: 3, timeout: DIFF_TIME_MS };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  return patch?.hunks ?? [wholeFileHunk(linesOf(before), linesOf(after))];
}

export function diffPreview(before: string, after: string): { language: string; text: string } | undefined {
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
