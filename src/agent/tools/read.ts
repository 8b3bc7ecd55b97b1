import * as v from 'valibot';
import { absolutePath } from '../../base/paths';
import { cutEnd, linesOf } from '../../base/text';
import { amount, defineTool } from './defineTool';
import { requireReadable, UNSAVED_NOTE } from './openFiles';
import { readTextFile } from './textFile';
import { FILE_PATH, MAX_OUTPUT, shortPath, type ToolResult } from './tool';

const DEFAULT_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const ROOM_FOR_FOOTER = 400;

export const read = defineTool({
  name: 'Read',
  description: `Reads a UTF-8 text file, up to ${DEFAULT_LINES} lines at a time. Each line comes after its number and a tab, which are not part of the file.`,
  fields: {
    file_path: FILE_PATH,
    offset: v.optional(amount('The first line to read, counting from 1.')),
    limit: v.optional(amount('How many lines to read.', 1)),
  },
  prepare(input, context) {
    const file = absolutePath(input.file_path, context);
    return {
      input: { ...input, file_path: file },
      summary: shortPath(file, context),
      effect: { kind: 'read', path: file },
      preview: () => requireReadable(file, context.openFiles),
      async run() {
        const unsaved = context.openFiles?.unsavedText(file);
        const content = unsaved ?? (await readTextFile(file))?.text;
        if (content === undefined) throw new Error(`${file} does not exist.`);
        context.seen.remember(file, content);
        const result = page(file, linesOf(content), input.offset || 1, input.limit ?? DEFAULT_LINES);
        return unsaved === undefined ? result : { ...result, text: `${result.text}\n${UNSAVED_NOTE}` };
      },
    };
  },
});

function page(filePath: string, lines: string[], startLine: number, limit: number): ToolResult {
  const wanted = lines.slice(startLine - 1, startLine - 1 + limit);
  const shown: string[] = [];
  let room = MAX_OUTPUT - ROOM_FOR_FOOTER;
  for (const line of wanted) {
    const numbered = `${startLine + shown.length}\t${cutEnd(line, MAX_LINE_LENGTH)}`;
    room -= numbered.length + 1;
    if (room < 0) break;
    shown.push(numbered);
  }
  const numLines = shown.length;
  const totalLines = lines.length;
  const next = startLine + numLines;
  if (numLines === 0) shown.push(`[Nothing to show: the file has ${totalLines} lines.]`);
  else if (next <= totalLines) shown.push(`[The file has ${totalLines} lines. Read on with offset ${next}.]`);
  const file = { filePath, content: wanted.slice(0, numLines).join('\n'), numLines, startLine, totalLines };
  return { response: { type: 'text', file }, text: shown.join('\n') };
}
