import path from 'node:path';
import { FileCache } from '../../hooks/fileCache';
import { MAX_FILE_BYTES } from '../../hooks/limits';
import { readHooksFile } from '../../hooks/parse/hooksFile';
import type { Group } from '../../hooks/sources/group';

/** The tools that Copilot has besides those of `@hookline`, by the names that hooks see. */
export const COPILOT_TOOLS = ['WebFetch', 'WebSearch', 'AskUserQuestion', 'Agent', 'Skill'];

const COPILOT_SETTINGS = ['.github/copilot/settings.json', '.github/copilot/settings.local.json'];
const settingsFiles = new FileCache(MAX_FILE_BYTES, (content, file) =>
  readHooksFile(file, content, 'claude'),
);

/** The file with which a folder tells Copilot to skip every hook, and so the relay too. */
export function relaySilencedBy({ kind, path: folder, files }: Group): string | undefined {
  if (kind !== 'folder') return undefined;
  const contents = [
    ...files.flatMap(({ format, content }) => (format === 'claude' ? [content] : [])),
    ...COPILOT_SETTINGS.map((name) => settingsFiles.get(path.join(folder, name))),
  ];
  return contents.find((content) => content?.settings.disableAllHooks)?.document.file;
}
