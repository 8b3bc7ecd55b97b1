import { diffPreview, hunksBetween } from '../../base/diff';
import { absolutePath } from '../../base/paths';
import { defineTool, text } from './defineTool';
import {
  isMostlyCrlf,
  readTextFile,
  refuseHuge,
  type TextFile,
  toCrlf,
  withoutBom,
  writeTextFile,
} from './textFile';
import { FILE_PATH, shortPath, type ToolContext } from './tool';

export const write = defineTool({
  name: 'Write',
  description:
    'Creates a file, with its folders, or replaces all of one. An existing file must be Read first, and again if it has changed since. To change part of a file, use Edit.',
  fields: { file_path: FILE_PATH, content: text('The whole content of the file.') },
  prepare({ file_path, content }, context) {
    const file = absolutePath(file_path, context);
    return {
      input: { file_path: file, content },
      summary: shortPath(file, context),
      effect: { kind: 'edit', path: file },
      async preview() {
        const { before, after } = await plan(file, content, context);
        return diffPreview(before ?? '', after.text);
      },
      async run() {
        const { before, after } = await plan(file, content, context);
        await writeTextFile(file, after);
        context.seen.remember(file, after.text);
        const created = before === null;
        const response = {
          type: created ? 'create' : 'update',
          filePath: file,
          content,
          originalFile: before,
          structuredPatch: created ? [] : hunksBetween(before, after.text),
        };
        return { response, text: `${created ? 'Created' : 'Replaced'} ${file}` };
      },
    };
  },
});

async function plan(
  file: string,
  content: string,
  { seen, openFiles }: ToolContext,
): Promise<{ before: string | null; after: TextFile }> {
  refuseHuge(file, Buffer.byteLength(content));
  const wanted = { text: withoutBom(content), bom: withoutBom(content) !== content };
  const old = await readTextFile(file);
  openFiles?.requireSaved(file);
  if (!old) return { before: null, after: wanted };
  const known = old.text === '' ? 'same' : seen.compare(file, old.text);
  if (known === 'unseen') throw new Error(`${file} already exists. Read it before you replace it.`);
  if (known === 'changed') {
    throw new Error(
      `${file} has changed since you last saw it, perhaps by a formatter. Read it again and keep those changes.`,
    );
  }
  const after = {
    text: isMostlyCrlf(old.text) ? toCrlf(wanted.text) : wanted.text,
    bom: old.bom || wanted.bom,
  };
  return { before: old.text, after };
}
