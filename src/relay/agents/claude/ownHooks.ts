import path from 'node:path';
import { gitRootOf } from '../../../base/git';
import { KNOWN_EVENTS } from '../../../hooks/events';
import { CORE_TOOLS } from '../../../hooks/match/matcher';
import { RELAY_PLUGIN } from '../../../hooks/sources/plugins';
import { entriesOf, filesUnder } from '../../native/folders';
import type { OwnHooks } from '../../native/rules';
import { inForce, type Setting, settingsIn, stoppingAllHooks } from '../../native/settings';

export const PLUGIN_ID = `${RELAY_PLUGIN}@skills-dir`;
const PLUGIN = ['enabledPlugins', PLUGIN_ID];
/** Modes without plugins. A project's `env` cannot start them. */
const BARE_MODES = ['CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];
const takes = { byteOrderMark: true };

export const claudeHooks: OwnHooks = {
  id: 'claude',
  name: 'Claude Code',
  home: ({ places }) => places.claudeHome,
  projectHome: '.claude',
  filesIn: (home) => [
    ...entriesOf(path.join(home, 'skills')).map((skill) => path.join(skill, 'SKILL.md')),
    ...['agents', 'commands'].flatMap((kind) => filesUnder(path.join(home, kind), '.md')),
  ],
  hookFiles: /\/\.claude\/(skills\/[^/]+\/SKILL|(agents|commands)\/.+)\.md$/i,
  settingsFiles: /\/(\.claude\/settings(\.local)?|managed-settings(\.d\/[^/]+)?)\.json$/i,
  takes,
  events: KNOWN_EVENTS,
  groups: 'required',
  types: { command: ['command'], prompt: ['prompt'], agent: ['prompt'], http: ['url'], mcp_tool: ['tool'] },
  timeout: { fields: ['timeout'], unit: 'seconds' },
  toolFor: () => Object.fromEntries(CORE_TOOLS.map((tool) => [tool.toLowerCase(), tool])),

  switchOffs({ places }, folder) {
    const read = (files: string[], ...keys: string[]): Setting[] => settingsIn(files, takes, ...keys);
    const user = [path.join(places.claudeHome, 'settings.json')];
    // Of the repository's root only the local file counts in a subfolder, and it wins there.
    const shared = folder ? [path.join(folder, '.claude/settings.json')] : [];
    const local = (folder ? [folder, gitRootOf(folder) ?? folder] : []).map((one) =>
      path.join(one, '.claude/settings.local.json'),
    );
    const managed = [
      path.join(places.managed, 'managed-settings.json'),
      ...filesUnder(path.join(places.managed, 'managed-settings.d'), '.json'),
    ];
    const all = [...user, ...shared, ...local, ...managed];
    // A project's shared file can switch hooks off, but not on again.
    const disabling = read(all, 'disableAllHooks').filter(
      ({ document, node }) => node.value === true || !shared.includes(document.file),
    );
    const isManaged = inForce(read(managed, ...PLUGIN), true).length > 0;
    return [
      ...stoppingAllHooks(inForce(isManaged ? read(managed, 'disableAllHooks') : disabling, true)),
      ...inForce(isManaged ? [] : read(managed, 'allowManagedHooksOnly'), true),
      ...inForce(read(all, ...PLUGIN), false),
      ...BARE_MODES.flatMap((name) => read([...user, ...managed], 'env', name).slice(-1)).filter(({ node }) =>
        /^(1|true|yes|on)$/i.test(String(node.value)),
      ),
    ];
  },
};
