import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { ROOT } from './scratch';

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
