/** Whose file it is. `plugin` is a plugin's hooks file, and `stray` is one that no tool loads. */
export type Format = 'hookline' | 'claude' | 'plugin' | 'manifest' | 'stray' | 'craft' | 'dynamo';

export const TOOL_NAMES: Record<Format, string> = {
  hookline: 'Hookline',
  claude: 'Claude Code',
  plugin: 'Claude Code',
  manifest: 'Claude Code',
  stray: 'Unused',
  craft: 'DotCraft',
  dynamo: 'Dynamo',
};

export function isClaudeCode(format: Format): boolean {
  return TOOL_NAMES[format] === TOOL_NAMES.claude;
}
