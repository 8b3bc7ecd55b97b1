import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { quietly } from '../base/errors';
import type { Child } from './child';
import { WINDOWS } from './environment';
import type { Tree } from './tree';

/** Keeps the last line, and acts on it once its input ends. */
const SCRIPT = 'while read -r line; do last=$line; done; [ -z "$last" ] || exec "$@" "$last"';

/**
 * A shell that ends this process's hooks if it is killed, by starting `command` with their trees as JSON.
 * Gives the function that is to be called for each process that starts.
 */
export function guardianOf(command: string[]): (child: Child) => void {
  const trees = new Set<Tree>();
  let input: Socket | undefined;
  let later: NodeJS.Timeout | undefined;
  const report = (): void => {
    clearTimeout(later);
    input?.write(`${trees.size > 0 ? JSON.stringify([...trees]) : ''}\n`);
  };
  return (child) => {
    const { tree } = child;
    if (!tree || WINDOWS) return;
    input ??= quietly(() => start(command));
    trees.add(tree);
    report();
    // Each line wakes the shell, so this one waits: the hook's answer goes first, and the next start may say it too.
    child.onClosed = () => {
      trees.delete(tree);
      clearTimeout(later);
      later = setTimeout(report);
    };
  };
}

function start(command: string[]): Socket {
  const guardian = spawn('/bin/sh', ['-c', SCRIPT, 'hookline-guardian', ...command], {
    cwd: '/',
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  guardian.on('error', () => undefined).unref();
  return (guardian.stdin as Socket).on('error', () => undefined).unref();
}
