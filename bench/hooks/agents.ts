import path from 'node:path';
import { anthropic, openAi, type Protocol, type Reply } from '../../test/support/protocols';
import { ROOT, scratchDir, write } from '../../test/support/scratch';
import { hooksFile } from '../../test/support/world';
import { hostCommand } from './hostCommand';

/** How to run one agent against a scripted model. */
export interface Agent {
  name: string;
  protocol: Protocol;
  command(): string[];
  env(modelUrl: string): Record<string, string>;
  /** Sets these commands to run before each tool call. */
  install(places: { home: string; folder: string }, commands: string[]): void;
  read(file: string): Reply;
}

const PEERS = path.join(ROOT, 'test/peers/node_modules');

const claudeFormat: Pick<Agent, 'install' | 'read'> = {
  install: ({ folder }, commands) =>
    write(folder, '.claude/settings.json', hooksFile('PreToolUse', ...commands)),
  read: (file_path) => ['Read', { file_path }],
};

export const hookline = (megabytes: number): Agent => ({
  ...claudeFormat,
  name: `Hookline in ${megabytes} MB`,
  protocol: openAi,
  command: () => hostCommand('agent', megabytes),
  env: (MODEL_URL) => ({ MODEL_URL }),
});

export const claudeCode: Agent = {
  ...claudeFormat,
  name: 'Claude Code',
  protocol: anthropic,
  command: () => [
    path.join(PEERS, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
    ...['-p', 'go', '--allowedTools', 'Read'],
  ],
  env: (ANTHROPIC_BASE_URL) => ({
    ANTHROPIC_BASE_URL,
    ANTHROPIC_API_KEY: 'scripted',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),
};

/** Shared, since Copilot unpacks itself there at its first start. */
const copilotCache = scratchDir('cache');

export const copilotCli: Agent = {
  name: 'Copilot CLI',
  protocol: openAi,
  command: () => [
    path.join(PEERS, `@github/copilot-${process.platform}-${process.arch}/copilot`),
    ...['-p', 'go', '--allow-all'],
  ],
  env: (url) => ({
    XDG_CACHE_HOME: copilotCache,
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: 'm',
  }),
  install({ home }, commands) {
    const PreToolUse = commands.map((bash) => ({ type: 'command', bash }));
    write(home, '.copilot/hooks/bench.json', { version: 1, hooks: { PreToolUse } });
  },
  read: (file) => ['view', { path: file }],
};
