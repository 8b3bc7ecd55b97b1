import type { ClaudeCall, Locate } from './translation';

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOVE_HEADER = /^\*\*\* Move to: (.+)$/;
const HERE_DOCUMENT = /^<<['"]?EOF['"]?\r?\n([^]*)\nEOF$/;
const MARKER = /^(\*\*\* (Begin Patch|End Patch|End of File)\s*$|@@)/;

interface Section {
  action: string;
  file: string;
  movedTo?: string;
  before: string[];
  after: string[];
}

/** An `apply_patch` text as one Write or Edit for each path that it touches. */
export function patchCalls(patch: string, locate: Locate): ClaudeCall[] {
  return sectionsOf(patch).flatMap(({ action, file, movedTo, before, after }) => {
    const content = after.map((line) => `${line}\n`).join('');
    const write = (name: string): ClaudeCall => ({
      name: 'Write',
      input: { file_path: locate(name), content },
    });
    if (action === 'Add') return [write(file)];
    const input = {
      file_path: locate(file),
      old_string: before.join('\n'),
      new_string: after.join('\n'),
    };
    return [{ name: 'Edit', input }, ...(movedTo === undefined ? [] : [write(movedTo)])];
  });
}

/** Strict, since a line that the agent reads differently could touch a file that no guard was told of. */
function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [];
  for (const [index, line] of patch.trim().replace(HERE_DOCUMENT, '$1').split(/\r?\n/).entries()) {
    const section = sections.at(-1);
    const [, action, file] = FILE_HEADER.exec(line) ?? [];
    const [, movedTo] = MOVE_HEADER.exec(line) ?? [];
    if (action && file) sections.push({ action, file: file.trim(), before: [], after: [] });
    else if (movedTo && section?.action === 'Update' && !section.movedTo) section.movedTo = movedTo.trim();
    else if (section && isContent(line)) {
      if (!line.startsWith('+')) section.before.push(line.slice(1));
      if (!line.startsWith('-')) section.after.push(line.slice(1));
    } else if (!MARKER.test(line)) throw new Error(`Line ${index + 1} of the patch is not understood.`);
  }
  if (sections.length === 0) throw new Error('The patch names no file.');
  return sections;
}

function isContent(line: string): boolean {
  return /^([ +-]|$)/.test(line) && ![FILE_HEADER, MOVE_HEADER].some((header) => header.test(line.trim()));
}
