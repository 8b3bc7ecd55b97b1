import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { toPosix } from '../../base/paths';
import type { Job, JobResult } from '../../process/runner';
import { amount, defineTool, filledText, text } from './defineTool';
import type { ToolContext, ToolResult } from './tool';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 600_000;

export const bash = defineTool({
  name: 'Bash',
  description:
    'Runs a command in bash and returns its output. Each call is a new shell in the working directory: cd and variables do not carry over. There is no terminal and no input, so pass flags that avoid prompts. Start a server with & and send its output to a file. The middle of long output is cut.',
  fields: {
    command: filledText('The command line.'),
    description: v.optional(text('What it does, in a few words.')),
    timeout: v.optional(
      amount(`In milliseconds: ${DEFAULT_TIMEOUT_MS} by default, ${MAX_TIMEOUT_MS} at most.`),
    ),
  },
  prepare: (input, context) => ({
    input,
    summary: input.command,
    effect: { kind: 'command', command: input.command },
    async run(signal) {
      const timeoutMs = Math.min(input.timeout || DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS);
      return interpret(
        await context.runner.run(jobFor(input.command, timeoutMs, context), signal),
        timeoutMs,
      );
    },
  }),
});

function jobFor(command: string, timeoutMs: number, { cwd, envFile }: ToolContext): Job {
  // On the command's own line, so that the line numbers in bash's messages stay right.
  const prelude = existsSync(envFile) ? '. "$HOOKLINE_ENV_FILE"; ' : '';
  const env = { HOOKLINE_ENV_FILE: toPosix(envFile), GIT_TERMINAL_PROMPT: '0' };
  return { launch: { shell: 'bash', script: prelude + command }, cwd, env, stdin: '', timeoutMs };
}

function interpret({ end, exitCode, stdout, stderr }: JobResult, timeoutMs: number): ToolResult {
  const response = { stdout: stdout.trimEnd(), stderr: stderr.trimEnd(), interrupted: false };
  const output = [response.stdout, response.stderr].filter(Boolean);
  if (end === 'exited' && exitCode === 0) return { response, text: output.join('\n') };
  const cause = {
    exited: `Exit code ${exitCode}`,
    'timed-out': `Timed out after ${timeoutMs} ms`,
    cancelled: 'Interrupted',
    'could-not-run': 'Could not run the command',
  }[end];
  throw new Error([cause, ...output].join('\n'));
}
