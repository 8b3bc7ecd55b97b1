import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { quietly } from '../base/errors';
import type { Places } from '../hooks/places';
import { readProc, readProcess } from '../process/tree';
import type { AgentAdapter } from '../relay/adapter';
import { LAUNCHER } from '../relay/launcher';
import { isListening, residentsFolder, SIGN_OF_LIFE } from '../relay/lines';

/** How long a resident may take to start before another takes its place. */
const START_MS = 5000;
/** A small heap and only the quick compiler keep its memory low and its forks quick. */
const NODE_FLAGS = ['--max-semi-space-size=1', '--optimize-for-size', '--no-opt', '--always-sparkplug'];

/** What a resident is told as it starts. */
export interface Start {
  agentStart?: number;
  /** The variables that the agent gave the first launcher. */
  environ: string;
  /** Taken before the resident loads, so that it cannot miss an update. */
  program: string;
}

/** Starts a resident for the agent's process unless there is one. It needs Linux's view of processes. */
export function startResident(agent: AgentAdapter, agentPid: number, places: Places): void {
  if (process.platform !== 'linux') return;
  const all = residentsFolder(places);
  mkdirSync(all, { recursive: true, mode: 0o700 });
  for (const other of readdirSync(all).map((name) => path.join(all, name)))
    if (isLeftOver(other)) rmSync(other, { recursive: true, force: true });

  // Throws if there is one, so of several calls at once only one goes on.
  const folder = path.join(all, `${agentPid}-${agent.id}`);
  mkdirSync(folder, { mode: 0o700 });
  const start: Start = {
    agentStart: readProcess(agentPid)?.startTime,
    environ: readProc(launcherOf(agentPid), 'environ'),
    program: programIdentity(),
  };
  const resident = spawn(process.execPath, [...NODE_FLAGS, __filename, 'resident', folder], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  resident.on('error', () => undefined).unref();
  resident.stdin.on('error', () => undefined).end(JSON.stringify(start));
}

function isLeftOver(folder: string): boolean {
  const stats = quietly(() => statSync(folder));
  const hasStarted = quietly(() => statSync(path.join(folder, SIGN_OF_LIFE))) !== undefined;
  return (
    stats !== undefined &&
    !isListening(folder) &&
    (hasStarted || Math.abs(Date.now() - stats.mtimeMs) > START_MS)
  );
}

/** The agent's child that this process comes from. */
function launcherOf(agentPid: number, pid = process.pid): number {
  const parent = readProcess(pid)?.parent;
  return !parent || parent === agentPid ? pid : launcherOf(agentPid, parent);
}

/** Changes with an update of Hookline or of the editor that runs it, and with what the launcher sets. */
export function programIdentity(): string {
  const files = [__filename, process.execPath, path.join(__dirname, LAUNCHER)];
  return files.map((file) => identityOf(file, 'ctimeMs')).join();
}

export function identityOf(file: string, time: 'ctimeMs' | 'birthtimeMs'): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.[time]}`;
}
