import * as v from 'valibot';
import { absolutePath } from '../../base/paths';
import { amount, defineTool, filledText, flag, text } from './defineTool';
import { GREP_MODES, listing, requireExisting, search } from './search';
import { shortPath } from './tool';

const DEFAULT_LIMIT = 250;
const MAX_LIMIT = 5000;

export const grep = defineTool({
  name: 'Grep',
  description:
    'Searches file contents, line by line, with a JavaScript regular expression. Skips .git, binary files and what .gitignore lists: to look in an ignored folder, give it as path.',
  fields: {
    pattern: filledText('The regular expression. Escape ( [ { . and the like to match them literally.'),
    path: v.optional(text('The file or folder to search. The working directory by default.')),
    glob: v.optional(text('Search only files that match, such as *.ts or src/**/*.{js,jsx}.')),
    output_mode: v.optional(
      v.pipe(
        v.picklist(GREP_MODES),
        v.description(
          'files_with_matches (the default) lists files, content shows lines, count counts them.',
        ),
      ),
    ),
    '-i': v.optional(flag('Ignore case.')),
    '-n': v.optional(flag('Show line numbers in content. On by default.')),
    '-A': v.optional(amount('Lines to show after each match, in content.')),
    '-B': v.optional(amount('Lines to show before each match, in content.')),
    '-C': v.optional(amount('Lines to show on both sides of each match, in content.')),
    head_limit: v.optional(amount(`The most lines to return. ${DEFAULT_LIMIT} by default.`)),
  },
  prepare(input, context) {
    const root = absolutePath(input.path ?? '', context);
    const mode = input.output_mode ?? 'files_with_matches';
    return {
      input: input.path === undefined ? input : { ...input, path: root },
      summary: input.path ? `${input.pattern} in ${shortPath(root, context)}` : input.pattern,
      effect: { kind: 'read', path: root },
      async run(signal) {
        await requireExisting(root);
        const found = await search(
          {
            kind: 'grep',
            root,
            mode,
            pattern: input.pattern,
            glob: input.glob,
            ignoreCase: input['-i'] ?? false,
            lineNumbers: input['-n'] ?? true,
            before: input['-B'] ?? input['-C'] ?? 0,
            after: input['-A'] ?? input['-C'] ?? 0,
            limit: Math.min(input.head_limit || DEFAULT_LIMIT, MAX_LIMIT),
          },
          context,
          signal,
        );
        const { filenames, lines } = found;
        const content = mode === 'files_with_matches' ? {} : { content: lines.join('\n') };
        return {
          response: { mode, filenames, numFiles: filenames.length, ...content },
          text: listing(found),
        };
      },
    };
  },
});
