// What another agent's search would show. Unlike Hookline's own, it does not leave out the files that a rule names.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import type { ToolInput } from '../../api';
import { readContent } from '../../base/fileCache';
import { decodeText } from '../../base/files';
import { withinTimeLimit } from '../../base/timeLimit';
import { isInstalled } from '../code/kinds';
import { MAX_FILE_BYTES } from '../limits';

/** Nearest first, so that a large project costs little and its top is always seen. */
const MAX_FILES = 20_000;

export function filesUnder(root: string): string[] {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_FILES) break;
    try {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (!entry.isDirectory()) files.push(folder + path.sep + entry.name);
        else if (!isInstalled(entry.name)) folders.push(folder + path.sep + entry.name);
      }
    } catch {
      // The search cannot enter it either.
    }
  }
  return files;
}

/** Whether a Grep may print a line of the file. What cannot be told counts as a yes. */
export function mayPrint({ pattern, glob }: ToolInput, file: string): boolean {
  const content = readContent(file, MAX_FILE_BYTES);
  if (content?.kind !== 'read') return content?.kind === 'too-large';
  const isFound = (): boolean => {
    const name = typeof glob === 'string' && !glob.startsWith('!') ? glob.replace(/^[^{]*\//, '') : '';
    if (name && !name.includes('/') && !picomatch(name, { dot: true })(path.basename(file))) return false;
    // Its own syntax has classes and anchors that mean something else here.
    if (/\[:|\\[AzpP]/.test(String(pattern))) return true;
    const text = decodeText(content.bytes);
    return text.includes(String(pattern)) || new RegExp(String(pattern), 'im').test(text);
  };
  try {
    return withinTimeLimit(isFound) ?? true;
  } catch {
    return true;
  }
}
