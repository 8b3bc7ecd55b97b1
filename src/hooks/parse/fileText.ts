import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { FileContent } from '../fileCache';
import { MAX_FILE_BYTES } from '../limits';
import { Unreadable } from './document';

/** UTF-8, or what a byte-order mark says. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** Throws `Unreadable` if there is no text to be had. */
export function textOf(content: FileContent): string {
  if (content.kind === 'unreadable') throw new Unreadable(`The file cannot be read: ${content.cause}.`);
  if (content.kind === 'too-large')
    throw new Unreadable(`The file is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
  const text = decodeText(content.bytes);
  // A command with a character replaced is another command.
  if (text.includes('\0') || (text.includes('\uFFFD') && !isUtf8(content.bytes)))
    throw new Unreadable('The file is not UTF-8 text. Save it with the encoding UTF-8.');
  return text;
}
