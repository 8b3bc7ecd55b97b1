import path from 'node:path';
import { propertiesOf } from '../../../hooks/formats/document';
import { RELAY_PLUGIN } from '../../../hooks/sources/plugins';
import { projectFolders } from '../../../hooks/sources/table';
import type { OwnHooks } from '../../native/rules';
import { inForce, type Setting, settingsIn } from '../../native/settings';

export const PLUGIN_ID = `${RELAY_PLUGIN}@${RELAY_PLUGIN}`;
const SWITCHES = [
  ['features', 'hooks'],
  ['features', 'codex_hooks'],
  ['features', 'plugins'],
  ['plugins', PLUGIN_ID, 'enabled'],
];
const takes = {};

export const codexHooks: OwnHooks = {
  id: 'codex',
  name: 'Codex',
  home: ({ places, env }) => path.resolve(env.CODEX_HOME || path.join(places.home, '.codex')),
  projectHome: '.codex',
  filesIn: (home) => [path.join(home, 'hooks.json'), path.join(home, 'config.toml')],
  hookFiles: /\/\.codex\/(hooks\.json|config\.toml)$/i,
  takes,
  onlyKeys: ['hooks', 'description'],
  notEvents: ['state'],
  events:
    `SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact PostCompact
    SubagentStart SubagentStop Stop Interrupt`.split(/\s+/),
  groups: 'required',
  types: { command: ['command'], mcp_tool: ['tool'] },
  timeout: { fields: ['timeout'], unit: 'seconds' },
  // It reads and searches through the shell.
  toolFor: () =>
    Object.fromEntries(
      ['Read', 'Grep', 'Glob', 'bash', 'shell', 'exec_command'].map((name) => [name, 'Bash']),
    ),

  switchOffs(machine, folder) {
    const read = (files: string[], ...keys: string[]): Setting[] => settingsIn(files, takes, ...keys);
    const user = [path.join(codexHooks.home(machine), 'config.toml')];
    const projects = folder ? projectFolders(folder, machine.places.home).map((one) => one.folder) : [];
    const all = [...user, ...projects.toReversed().map((one) => path.join(one, '.codex/config.toml'))];
    // A project counts once it is trusted: its "off" is reported ahead of that, and its "on" is not relied on.
    const [trust] = projects.flatMap((one) => read(user, 'projects', one, 'trust_level'));
    const stacks = trust?.node.value === 'trusted' ? [all] : [user, all];
    // Only the user can switch a single hook.
    const hooks = propertiesOf(read(user, 'hooks', 'state')[0]?.node).filter(({ name }) =>
      name.startsWith(`${PLUGIN_ID}:`),
    );
    return [
      ...stacks.flatMap((files) => SWITCHES.map((keys) => read(files, ...keys))),
      ...hooks.map(({ name }) => read(user, 'hooks', 'state', name, 'enabled')),
    ].flatMap((settings) => inForce(settings, false));
  },
};
