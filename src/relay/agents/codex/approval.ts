// Codex skips a hook that it has not approved, without a word. Only its own program writes its settings.
import { messageOf } from '../../../base/errors';
import { RELAY_PLUGIN } from '../../../hooks/sources/plugins';
import type { AgentProgram } from '../../program';
import { PLUGIN_ID } from './ownHooks';

interface ListedHook {
  key: string;
  pluginId?: string;
  enabled: boolean;
  currentHash: string;
  trustStatus: string;
}

export async function addToCodex(program: AgentProgram, marketplace: string): Promise<void> {
  await program.run('plugin', 'marketplace', 'add', marketplace);
  await program.run('plugin', 'add', PLUGIN_ID);
  await storeApprovals(program, ({ currentHash }) => ({ trusted_hash: currentHash }));
}

export async function removeFromCodex(program: AgentProgram): Promise<void> {
  await storeApprovals(program, () => null);
  await program.run('plugin', 'remove', PLUGIN_ID);
  await program.run('plugin', 'marketplace', 'remove', RELAY_PLUGIN).catch((error: unknown) => {
    if (!messageOf(error).includes('not configured')) throw error;
  });
}

export async function faultInCodex(program: AgentProgram): Promise<string | undefined> {
  const hooks = await relayHooks(program);
  if (hooks.length === 0) return `it lists no hook of the plugin ${PLUGIN_ID}`;
  if (hooks.some(({ enabled }) => !enabled)) return `hooks of the plugin ${PLUGIN_ID} are switched off in it`;
  return hooks.every(({ trustStatus }) => trustStatus === 'trusted')
    ? undefined
    : `it has not approved the hooks of the plugin ${PLUGIN_ID}`;
}

async function storeApprovals(
  program: AgentProgram,
  stateOf: (hook: ListedHook) => object | null,
): Promise<void> {
  const edits = (await relayHooks(program)).map((hook) => ({
    keyPath: `hooks.state.${JSON.stringify(hook.key)}`,
    value: stateOf(hook),
    mergeStrategy: 'replace',
  }));
  if (edits.length > 0) await request(program, 'config/batchWrite', { edits });
}

async function relayHooks(program: AgentProgram): Promise<ListedHook[]> {
  const { data } = (await request(program, 'hooks/list', { cwds: [program.cwd] })) as {
    data: { hooks: ListedHook[] }[];
  };
  return data.flatMap(({ hooks }) => hooks).filter(({ pluginId }) => pluginId === PLUGIN_ID);
}

async function request(program: AgentProgram, method: string, params: object): Promise<unknown> {
  const greeting = {
    id: 1,
    method: 'initialize',
    params: { clientInfo: { name: RELAY_PLUGIN, version: '1' } },
  };
  const { result, error } = await program.converse(
    ['app-server'],
    [greeting, { id: 2, method, params }],
    ({ id }) => id === 2,
  );
  if (error) throw new Error(`Codex refused ${method}: ${JSON.stringify(error)}`);
  return result;
}
