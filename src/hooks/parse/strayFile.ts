import type { Problem } from '../hook';
import type { HooksFile } from './hooksFile';

/** A likely place for hooks, which no tool reads. */
export const STRAY_FILE = '.claude/hooks.json';

/** Says that nothing loads the file, if it holds hooks. */
export function strayProblems({ document, hooks, problems }: HooksFile): Problem[] {
  const triesHooks = problems.some(({ dropsHooks }) => dropsHooks) && /"(command|hooks)"/.test(document.text);
  if (hooks.length === 0 && !triesHooks) return [];
  const message = `Nothing loads ${STRAY_FILE}, so these hooks never run. Move them under "hooks" in .claude/settings.json or .hookline/hooks.json.`;
  const at = hooks[0]?.nodes.event ?? { offset: 0, length: 1 };
  return [{ ...document.problem('error', at, message), dropsHooks: true }];
}
