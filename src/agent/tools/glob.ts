import picomatch from 'picomatch';
import * as v from 'valibot';
import { absolutePath } from '../../base/paths';
import { defineTool, filledText, text } from './defineTool';
import { listing, requireExisting, search } from './search';
import { shortPath } from './tool';

export const glob = defineTool({
  name: 'Glob',
  description:
    'Finds files by name, most recently changed first. Skips .git and what .gitignore lists: to look in an ignored folder, give it as path.',
  fields: {
    pattern: filledText('A glob such as **/*.ts or src/*.{js,json}. Only ** crosses folders.'),
    path: v.optional(text('The folder to search. The working directory by default.')),
  },
  prepare(input, context) {
    const folder = absolutePath(input.path ?? '', context);
    const { base, pattern } = splitPattern(input.pattern);
    const root = absolutePath(base, { ...context, cwd: folder });
    return {
      input: input.path === undefined ? input : { ...input, path: folder },
      summary: input.path ? `${input.pattern} in ${shortPath(folder, context)}` : input.pattern,
      effect: { kind: 'read', path: root },
      async run(signal) {
        await requireExisting(folder);
        const found = await search({ kind: 'glob', root, pattern }, context, signal);
        const { filenames, truncated } = found;
        return { response: { filenames, numFiles: filenames.length, truncated }, text: listing(found) };
      },
    };
  },
});

/** The search starts at the pattern's fixed part and only descends, so that part is all it can reach. */
function splitPattern(whole: string): { base: string; pattern: string } {
  const { base, glob: rest, negated } = picomatch.scan(whole);
  const pattern = negated ? whole : rest || '**';
  if (/(^|[/{,(|])\.\.($|[/},)|])/.test(pattern))
    throw new Error('.. can only come before the first wildcard.');
  return { base: negated ? '' : base.replace(/\\([()[\]{}*?!+@])/g, '$1'), pattern };
}
