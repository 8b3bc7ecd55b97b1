import * as v from 'valibot';
import { diffPreview, hunksBetween } from '../../base/diff';
import { absolutePath } from '../../base/paths';
import { defineTool, flag, text } from './defineTool';
import {
  isMostlyCrlf,
  Mismatch,
  readTextFile,
  refuseHuge,
  type TextFile,
  toCrlf,
  writeTextFile,
} from './textFile';
import { FILE_PATH, shortPath, type ToolContext } from './tool';

interface Replacement {
  oldString: string;
  newString: string;
  replaceAll: boolean;
}

export const edit = defineTool({
  name: 'Edit',
  description:
    'Replaces exact text in a file. Copy old_string from the file with its indentation, but without the line numbers that Read adds. It must occur once, so include enough of the lines around it, or set replace_all.',
  fields: {
    file_path: FILE_PATH,
    old_string: text('The exact text to replace.'),
    new_string: text('The text to put in its place.'),
    replace_all: v.optional(flag('Replace every occurrence.')),
  },
  prepare(input, context) {
    const file = absolutePath(input.file_path, context);
    const replacement = {
      oldString: input.old_string,
      newString: input.new_string,
      replaceAll: input.replace_all ?? false,
    };
    let shownMatches: number | undefined;
    return {
      input: { ...input, file_path: file },
      summary: shortPath(file, context),
      effect: { kind: 'edit', path: file },
      async preview() {
        const { before, after, matches } = await plan(file, replacement, context);
        shownMatches = matches;
        return diffPreview(before, after.text);
      },
      async run() {
        const { before, after, matches } = await plan(file, replacement, context);
        if (matches > (shownMatches ?? matches))
          throw new Error(`old_string now occurs in more places than the user approved. Read ${file} again.`);
        await writeTextFile(file, after);
        // An edit does not show the model what else has changed, so a later Write must still be stopped.
        if (before === '' || context.seen.compare(file, before) === 'same')
          context.seen.remember(file, after.text);
        const structuredPatch = hunksBetween(before, after.text);
        return {
          response: { filePath: file, ...replacement, originalFile: before, structuredPatch },
          text: `Edited ${file}`,
        };
      },
    };
  },
});

async function plan(
  file: string,
  replacement: Replacement,
  { openFiles }: ToolContext,
): Promise<{ before: string; after: TextFile; matches: number }> {
  const { oldString, newString } = replacement;
  if (oldString === newString) throw new Error('old_string and new_string are the same.');
  const old = await readTextFile(file);
  openFiles?.requireSaved(file);
  if (oldString === '') {
    if (old?.text) throw new Error('old_string is empty, but the file is not.');
    return { before: '', after: { text: newString, bom: old?.bom ?? false }, matches: 0 };
  }
  if (!old) throw new Error(`${file} does not exist. Create it with Write.`);
  const { replaced, matches } = replaceIn(file, old.text, replacement);
  return { before: old.text, after: { ...old, text: replaced }, matches };
}

function replaceIn(
  file: string,
  content: string,
  { oldString, newString, replaceAll }: Replacement,
): { replaced: string; matches: number } {
  // Read hides line endings from the model, so try the file's usual ones first.
  const spellings = [(same: string): string => same, toCrlf];
  if (isMostlyCrlf(content)) spellings.reverse();
  const spell = spellings.find((candidate) => content.includes(candidate(oldString)));
  if (!spell)
    throw new Mismatch(file, `old_string was not found in ${file}. It may have changed: Read it again.`);
  const pieces = content.split(spell(oldString));
  const matches = pieces.length - 1;
  if (matches > 1 && !replaceAll) {
    throw new Mismatch(
      file,
      `old_string occurs ${matches} times. Include more of the text around it, or set replace_all.`,
    );
  }
  refuseHuge(file, content.length + matches * (newString.length - oldString.length));
  return { replaced: pieces.join(spell(newString)), matches };
}
