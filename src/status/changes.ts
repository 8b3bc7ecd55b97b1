import { diffArrays } from 'diff';
import type { Blobs } from '../base/blobs';
import { DIFF_TIME_MS, hunksBetween } from '../base/diff';
import { decodeText } from '../base/files';
import { visibleLine, visibleText } from '../base/text';
import { signatureOf } from '../hooks/hook';
import { MAX_FILE_BYTES } from '../hooks/limits';
import { MASK } from '../hooks/redact';
import type { CheckedScript } from '../trust/code/approved';
import { LARGE, MISSING, UNREADABLE } from '../trust/code/disk';
import { bytesOf } from '../trust/code/watch';
import type { Decisions } from '../trust/decisions';
import { grantOf } from '../trust/fingerprint';
import { isException } from '../trust/lapses';
import { type Listing, listingOf, type Review, settingEntries } from '../trust/review';

interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'gap';
  text: string;
}

export interface FileChange {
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
  const grant = grantOf(group, decisions)?.value;
  if (!grant) return [];
  const listing = JSON.parse((await blobs.get(grant.listing))?.toString() ?? '[]') as Listing;

  const current = await listingOf(group);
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
    const keys = [...settingEntries(content), ...(content?.hooks ?? []).map(signatureOf)];
    const now = (current.find(({ file }) => file === name)?.entries ?? []).map((text, index) => ({
      text,
      key: keys[index] ?? text,
    }));

    const lines = diffEntries(before, now);
    if (lines.some(({ text }) => text.includes(MASK)))
      lines.push({
        kind: 'gap',
        text: 'Secrets are left out here. The list of hooks has each command whole.',
      });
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

/** How a script differs from the content last approved. One that is new or unchanged is given whole. */
export async function scriptChange(
  script: CheckedScript,
  decisions: Decisions,
  blobs: Blobs,
): Promise<FileChange> {
  const { hash: now, state } = script;
  const name = visibleLine(script.name);
  const note = (text: string): FileChange => ({ name, lines: linesOf('gap', [text]) });
  const last = decisions.approvedContents(script.owner, script.name).find((one) => one !== MISSING);
  const before = script.approved || last === undefined ? undefined : await blobs.get(last);
  const bytes = bytesOf(script);
  if (now === MISSING && !before)
    return note(state === 'deleted' ? 'This file has been deleted.' : 'This file does not exist.');
  if (now !== MISSING && !bytes) return note(`This file cannot be shown: ${whyUnread(now)}.`);
  if (bytes && decodeText(bytes).includes('\0')) return note('This file cannot be shown: it is binary.');

  const text = decodeText(bytes ?? Buffer.alloc(0));
  if (before) {
    const lines = diffText(decodeText(before), text);
    return lines.length > 0 ? { name, lines } : note('Only its encoding or byte-order mark has changed.');
  }
  const lost = state === 'changed' ? ['The approved content was not kept, so this is all of it.'] : [];
  const whole =
    text === ''
      ? linesOf('gap', ['This file is empty.'])
      : linesOf(
          script.approved ? 'same' : 'added',
          text
            .replace(/\r?\n$/, '')
            .split(/\r?\n/)
            .map(visibleText),
        );
  return { name, lines: [...linesOf('gap', lost), ...whole] };
}

function whyUnread(hash: string): string {
  if (hash.startsWith(LARGE)) return `it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB. Open it to read it`;
  return hash === UNREADABLE ? 'it cannot be read' : 'it has changed again';
}

function diffText(before: string, now: string): DiffLine[] {
  const lines = hunksBetween(before, now).flatMap((hunk): DiffLine[] => [
    ...linesOf('gap', hunk.newStart > 1 ? [`line ${hunk.newStart}`] : []),
    ...hunk.lines.flatMap(patchLine),
  ]);
  return lines.map(({ kind, text }) => ({ kind, text: visibleText(text) }));
}

function patchLine(line: string): DiffLine[] {
  if (line.startsWith('\\')) return linesOf('gap', ['No line break at the end of the file']);
  const text = line.slice(1);
  if (line.startsWith('+')) return [{ kind: 'added', text }];
  return [{ kind: line.startsWith('-') ? 'removed' : 'same', text }];
}

function linesOf(kind: DiffLine['kind'], texts: string[]): DiffLine[] {
  return texts.map((text) => ({ kind, text }));
}
