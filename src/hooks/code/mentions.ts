import { decodeText } from '../../base/files';
import { uniqueBy } from '../../base/values';
import { powerShellAsBash } from '../shell/hookLine';
import type { Surroundings } from '../shell/state';
import { importsIn, type Mention } from './imports';
import { isShellCode } from './kinds';
import { namedIn } from './named';

/** A file of code, and where the hook that may load it runs. */
export interface Code {
  file: string;
  bytes: Uint8Array;
  surroundings: Surroundings;
}

/** What the file may load, whichever language it is in. */
export function mentionsIn({ file, bytes, surroundings }: Code): Mention[] {
  const text = codeText(bytes);
  const isShell = isShellCode(file, text);
  const asBash = /\.(psm?1|bat|cmd)$/i.test(file) ? powerShellAsBash(text) : text;
  const found = [
    ...(isShell === false ? [] : namedIn(asBash, surroundings)),
    ...(isShell ? [] : importsIn(text, file, [surroundings.cwd], (line) => namedIn(line, surroundings))),
  ];
  return uniqueBy(found, (mention) => JSON.stringify(mention));
}

export function codeText(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  // A compiled program has a NUL in its first bytes. A bundle may have one in a string.
  return text.slice(0, 10).includes('\0') ? '' : text.replaceAll('\0', ' ').replaceAll('\r\n', '\n');
}
