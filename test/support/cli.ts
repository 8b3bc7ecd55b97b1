import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { eventually, ROOT } from './scratch';

export const CLI = path.join(ROOT, 'dist/cli.js');

/** Starts the built command line in a world. `input` is text, or an object to send as JSON. */
export function startCli(world, args: string[], input: string | object = '', cwd = world.folder) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: world.env });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  // A usage error ends it before it reads.
  child.stdin.on('error', () => undefined).end(typeof input === 'string' ? input : JSON.stringify(input));
  return { child, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

export function cli(...call: Parameters<typeof startCli>) {
  return startCli(...call).done;
}

/** Runs it with `--json`, and gives the printed object's fields beside `code` and `stderr`. */
export async function cliJson(world, args: string[], input?: string | object, cwd?: string) {
  const { code, stdout, stderr } = await cli(world, [...args, '--json'], input, cwd);
  return { code, stderr, ...JSON.parse(stdout) };
}

/** Runs the command line in a real terminal, and answers its first question. */
export async function atTerminal(
  world,
  line: string,
  answer: string,
  { env = {}, meanwhile = () => {} } = {},
) {
  const command = `stty rows 40 cols 100; "${process.execPath}" "${CLI}" ${line}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    cwd: world.folder,
    env: { ...world.env, TERM: 'xterm', ...env },
  });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  const closed = once(child, 'close');
  await eventually(() => output.includes('[y/N]') || child.exitCode !== null);
  meanwhile();
  child.stdin.on('error', () => undefined).write(`${answer}\n`);
  const [code] = await closed;
  return { code, output };
}
