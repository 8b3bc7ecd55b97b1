import { diffArrays } from 'diff';
import type { Blobs } from '../base/blobs';
import { DIFF_TIME_MS, hunksBetween } from '../base/diff';
import { visibleLine, visibleText } from '../base/text';
import { entryOf } from '../hooks/describe';
import { signatureOf } from '../hooks/hook';
import type { Decisions } from '../trust/decisions';
import type { CheckedScript } from '../trust/gate';
import { isException } from '../trust/lapses';
import { type Listing, type Review, settingEntries } from '../trust/review';
import { MISSING } from '../trust/watchedScripts';

interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'gap';
  text: string;
}

interface FileChange {
  name: string;
  lines: DiffLine[];
}

/** A hook or a setting. It is compared by `key`, since the stored text is redacted. */
interface Entry {
  text: string;
  key: string;
}

/** Hook by hook, how a changed group differs from what the user trusted. */
export async function hookChanges(
  { group, liftedRules: lifted }: Review,
  decisions: Decisions,
  blobs: Blobs,
): Promise<FileChange[]> {
  const grant = decisions.grant(group.key)?.value;
  if (!grant) return [];
  const listing = JSON.parse((await blobs.get(grant.listing))?.toString() ?? '[]') as Listing;

  const ruleLines = lifted.map((rule): DiffLine => ({
    kind: isException(rule) ? 'added' : 'removed',
    text: `${rule.kind}: ${visibleLine(rule.text)}`,
  }));
  const files = [...new Set([...group.files, ...grant.files].map(({ name }) => name))].flatMap((name) => {
    const content = group.files.find((file) => file.name === name)?.content;
    if (content?.readable === false) return [];
    const approved = grant.files.find((file) => file.name === name)?.hooks ?? [];
    const entries =
      listing.find(({ file }) => file === name)?.entries ??
      approved.map(({ event, label }) => `${event}\n${label}`);
    // A listing has the file's setting, if any, ahead of its hooks.
    const settings = entries.length - approved.length;
    const before = entries.map((text, index) => ({
      text,
      key: approved[index - settings]?.signature ?? text,
    }));
    const now = [
      ...settingEntries(content).map((text) => ({ text, key: text })),
      ...(content?.hooks ?? []).map((hook) => ({ text: entryOf(hook), key: signatureOf(hook) })),
    ];

    const lines = diffEntries(before, now);
    return lines.length > 0 ? [{ name, lines }] : [];
  });
  return ruleLines.length > 0 ? [...files, { name: 'Rules', lines: ruleLines }] : files;
}

function diffEntries(before: Entry[], now: Entry[]): DiffLine[] {
  const mark = (kind: DiffLine['kind'], entries: Entry[]): DiffLine[] =>
    entries.map(({ text }) => ({ kind, text }));
  const parts = diffArrays(before, now, { comparator: (a, b) => a.key === b.key, timeout: DIFF_TIME_MS });
  if (!parts) return [...mark('removed', before), ...mark('added', now)];
  return parts
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) => mark(added ? 'added' : 'removed', value));
}

/** How a script differs from the content last approved; all of it, if none was. */
export async function scriptChange(
  script: CheckedScript,
  decisions: Decisions,
  blobs: Blobs,
): Promise<FileChange> {
  const [approved] = decisions.approvedContents(script.owner, script.name);
  const before = approved === undefined ? undefined : await blobs.get(approved);
  const name = visibleLine(script.name);
  if (script.hash === MISSING && !before)
    return { name, lines: linesOf('gap', ['This script does not exist.']) };
  if (script.hash !== MISSING && (!script.bytes || script.bytes.includes(0))) {
    return {
      name,
      lines: linesOf('gap', [
        'This file is binary, too large or unreadable, so its content cannot be shown.',
      ]),
    };
  }
  return { name, lines: diffText(before?.toString() ?? '', script.bytes?.toString() ?? '') };
}

function diffText(before: string, now: string): DiffLine[] {
  const lines = hunksBetween(before, now).flatMap((hunk): DiffLine[] => [
    ...linesOf('gap', hunk.newStart > 1 ? [`line ${hunk.newStart}`] : []),
    ...hunk.lines.flatMap(patchLine),
  ]);
  return lines.map(({ kind, text }) => ({ kind, text: visibleText(text) }));
}

function patchLine(line: string): DiffLine[] {
  // Such a line only notes that the file does not end in a line break.
  if (line.startsWith('\\')) return [];
  const text = line.slice(1);
  if (line.startsWith('+')) return [{ kind: 'added', text }];
  return [{ kind: line.startsWith('-') ? 'removed' : 'same', text }];
}

function linesOf(kind: DiffLine['kind'], texts: string[]): DiffLine[] {
  return texts.map((text) => ({ kind, text }));
}
