// The real agents, run offline against a scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { startModel, type Step } from './modelServer';
import {
  anthropic,
  gemini as geminiProtocol,
  openAi,
  responses,
  type Protocol,
  type Reply,
} from './protocols';
import { cleanEnv, ROOT, scratchDir, write } from './scratch';

export interface RealAgent {
  id: string;
  name: string;
  protocol: Protocol;
  /** Gives the command and the variables that run one prompt with no approvals, and writes what those need. */
  launch(home: string, modelUrl: string): { command: string[]; env: Record<string, string> };
  /** The part of a request that holds the conversation. */
  conversation(request): unknown;
  shell(command: string): Reply;
  read(file: string): Reply;
  write(file: string, content: string): Reply;
  /** Replaces one whole line. */
  edit(file: string, from: string, to: string): Reply;
  /** The steps in which it gives a task to a subagent that takes `steps`, and waits for that. */
  delegation(prompt: string, steps: Reply[]): Step[];
}

const PEERS = path.join(ROOT, 'test/peers/node_modules');
const PLATFORM = `${process.platform}-${process.arch}`;
const CLAUDE = path.join(PEERS, `@anthropic-ai/claude-code-${PLATFORM}`);

/** Finds every agent's program, as it would on a user's machine. */
export const AGENTS_PATH = [CLAUDE, path.join(PEERS, '.bin'), process.env.PATH].join(path.delimiter);

export function patch(...lines: string[]) {
  return ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n');
}

export const claude: RealAgent = {
  id: 'claude',
  name: 'Claude Code',
  protocol: anthropic,
  launch: (_, ANTHROPIC_BASE_URL) => ({
    command: ['claude', '-p', 'go', '--allowedTools', 'Bash,Read,Write,Edit,Grep,Agent'],
    env: { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: 'scripted', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  conversation: ({ messages }) => messages,
  shell: (command) => ['Bash', { command }],
  read: (file_path) => ['Read', { file_path }],
  write: (file_path, content) => ['Write', { file_path, content }],
  edit: (file_path, old_string, new_string) => ['Edit', { file_path, old_string, new_string }],
  delegation: (prompt, steps) => [
    ['Agent', { prompt, description: 'help', subagent_type: 'general-purpose', run_in_background: false }],
    ...steps,
    'helped',
  ],
};

/** Shared, since Copilot unpacks itself there at its first start. */
const copilotCache = scratchDir('cache');

export const copilot: RealAgent = {
  id: 'copilot',
  name: 'Copilot',
  protocol: openAi,
  launch: (_, url) => ({
    command: [`copilot-${PLATFORM}`, '-p', 'go', '--allow-all'],
    env: {
      XDG_CACHE_HOME: copilotCache,
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'm',
    },
  }),
  conversation: ({ messages }) => messages.filter(({ role }) => role !== 'system'),
  shell: (command) => ['bash', { command, description: 'run' }],
  read: (path) => ['view', { path }],
  write: (path, file_text) => ['create', { path, file_text }],
  edit: (path, old_str, new_str) => ['edit', { path, old_str, new_str }],
  delegation: (prompt, steps) => [
    ['task', { prompt, name: 'help', description: 'help', agent_type: 'general-purpose' }],
    ...steps,
    'helped',
  ],
};

export const codex: RealAgent = {
  id: 'codex',
  name: 'Codex',
  protocol: responses,
  launch(home, url) {
    const provider = `[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"`;
    const offline = 'check_for_update_on_startup = false\n[analytics]\nenabled = false';
    write(
      home,
      '.codex/test.config.toml',
      `model = "gpt-5.5"\nmodel_provider = "scripted"\n${offline}\n${provider}\n`,
    );
    const command = [
      'codex',
      'exec',
      '-p',
      'test',
      '--skip-git-repo-check',
      '-s',
      'danger-full-access',
      'go',
    ];
    return { command, env: {} };
  },
  conversation: ({ input }) => input,
  shell: (cmd) => ['exec_command', { cmd, login: false }],
  read: (file) => codex.shell(`cat '${file}'`),
  write: (file, content) => ['apply_patch', patch(`*** Add File: ${file}`, `+${content.trimEnd()}`)],
  edit: (file, from, to) => ['apply_patch', patch(`*** Update File: ${file}`, '@@', `-${from}`, `+${to}`)],
  delegation(message, steps) {
    // The two ask the model side by side.
    const waiting = (body) => [
      ['wait_agent', { targets: [/agent_id\\":\\"([\w-]+)/.exec(body)[1]] }, 'multi_agent_v1'],
    ];
    const [own, helper] = [[], [...steps, 'helped']];
    const next = (body) =>
      /"name":"spawn_agent","/.test(body) && body.includes('nickname')
        ? own.push(1) === 1
          ? waiting(body)[0]
          : 'done'
        : helper.shift();
    return [['spawn_agent', { message }, 'multi_agent_v1'], ...Array(steps.length + 3).fill(next)];
  },
};

export const gemini: RealAgent = {
  id: 'gemini',
  name: 'Gemini CLI',
  protocol: geminiProtocol,
  launch(home, GOOGLE_GEMINI_BASE_URL) {
    const file = path.join(home, '.gemini/settings.json');
    write(home, '.gemini/settings.json', {
      ...(existsSync(file) && JSON.parse(readFileSync(file, 'utf8'))),
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
    return {
      command: ['gemini', '-p', 'go', '--yolo', '-m', 'gemini-2.5-flash'],
      env: {
        GOOGLE_GEMINI_BASE_URL,
        GEMINI_API_KEY: 'scripted',
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        // It would start itself a second time, only to raise its memory limit.
        GEMINI_CLI_NO_RELAUNCH: 'true',
      },
    };
  },
  conversation: ({ contents }) => contents,
  shell: (command) => ['run_shell_command', { command }],
  read: (file_path) => ['read_file', { file_path }],
  write: (file_path, content) => ['write_file', { file_path, content }],
  edit: (file_path, old_string, new_string) => [
    'replace',
    { file_path, old_string, new_string, instruction: 'edit' },
  ],
  delegation: (prompt, steps) => [
    ['invoke_agent', { agent_name: 'generalist', prompt }],
    ...steps,
    ['complete_task', { result: { response: 'helped' } }],
  ],
};

export const REAL_AGENTS = [claude, copilot, codex, gemini];

/** Runs one prompt. `seen` is what the model had been told by the end, and `shown` what the user got. */
export async function runAgent(
  agent: RealAgent,
  { home, folder }: { home: string; folder: string },
  steps: Step[] = [],
  { env = {}, edit = (command: string[]) => command } = {},
) {
  const { url, requests, close } = await startModel(agent.protocol, steps);
  const launch = agent.launch(home, url);
  const [program, ...args] = edit(launch.command);
  // A file, since a hook can open that again, as it can a terminal.
  const log = path.join(scratchDir('output'), 'log');
  const output = openSync(log, 'a');
  const child = spawn(program, args, {
    cwd: folder,
    stdio: ['ignore', output, output],
    timeout: 100_000,
    env: cleanEnv(home, { PATH: AGENTS_PATH, ...launch.env, ...env }),
  });
  closeSync(output);
  await once(child, 'close').finally(close);
  const seen = requests.length > 0 ? JSON.stringify(agent.conversation(requests.at(-1))) : '';
  return { shown: readFileSync(log, 'utf8'), requests, seen };
}
