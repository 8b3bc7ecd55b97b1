import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { cleanEnv, ROOT, scratchDir } from '../../../support/scratch';
import { startModel, type Reply } from '../../../support/modelServer';

const COPILOT = path.join(ROOT, 'test/peers/node_modules/@github/copilot/npm-loader.js');
/** Shared, since Copilot unpacks itself there at its first start. */
const CACHE = scratchDir('cache');

/** Copilot offers `apply_patch` only to some models. */
export const PATCHING_MODEL = 'gpt-5.1-codex';

/** Runs one prompt through the real Copilot CLI, offline, against a scripted model. */
export async function runCopilot(
  { home, folder }: { home: string; folder: string },
  replies: Reply[] = [],
  { model = 'm', env = {} } = {},
) {
  const { url, requests, close } = await startModel(replies);
  const child = spawn(process.execPath, [COPILOT, '-p', 'go', '--allow-all'], {
    cwd: folder,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: 100_000,
    env: cleanEnv(home, {
      XDG_CACHE_HOME: CACHE,
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_MODEL: model,
      ...env,
    }),
  });
  const [stdout, stderr] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]).finally(close);
  const messages = requests.at(-1)?.messages ?? [];
  /** What the model was told, apart from the system prompt. */
  const seen = JSON.stringify(messages.filter(({ role }) => role === 'user' || role === 'tool'));
  return { shown: stdout + stderr, requests, seen };
}
