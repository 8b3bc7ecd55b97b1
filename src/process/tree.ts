import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import treeKill from 'tree-kill';
import { linkTarget } from '../base/paths';
import { WINDOWS } from './environment';

/** A job's first process, which leads a session, and everything that it started. */
export interface Tree {
  pid: number;
  /** Inherited through the environment, so it stays with a process that leaves both parent and session. */
  mark: string;
}

const TERM_GRACE_MS = 500;
const KILL_PATIENCE_MS = 1000;
const TASKKILL_PATIENCE_MS = 5000;
const POLL_MS = 15;
const SIGINT_BIT = 2;

export function newMark(): string {
  return `<${process.pid}-${process.hrtime.bigint()}>`;
}

/** Marks add up, so that the jobs of a Hookline inside a hook stay part of that hook's tree. */
export function markedEnv(env: NodeJS.ProcessEnv, mark: string): NodeJS.ProcessEnv {
  return { ...env, HOOKLINE_JOB: (env.HOOKLINE_JOB ?? '') + mark };
}

/** Asks every process to end, and forces those that do not. */
export function endTree(tree: Tree): Promise<void> {
  if (WINDOWS) return endByTaskkill(tree);
  return process.platform === 'linux' ? endByScanning(tree) : endByTreeKill(tree);
}

async function endByScanning(tree: Tree): Promise<void> {
  const members = linuxMembers(tree.pid, tree.mark);
  // Oldest first, since a shell with job control would notice that its command has stopped.
  const others = members()
    .filter(({ group }) => group !== tree.pid)
    .sort((a, b) => a.startTime - b.startTime);
  const leaders = new Set(others.map(({ pid }) => pid));
  const targets = [
    -tree.pid,
    ...new Set(others.map(({ pid, group }) => (leaders.has(group) ? -group : pid))),
  ];
  // All are held still meanwhile, or a shell whose command or input ended first would go on to its next command.
  for (const signal of ['SIGSTOP', 'SIGTERM'] as const) for (const target of targets) send(target, signal);
  // Youngest first, since the system hangs up a stopped group that loses its parent.
  for (const target of targets.reverse()) send(target, 'SIGCONT');
  await waitUntil(() => members().length === 0, TERM_GRACE_MS);
  await waitUntil(() => {
    // The group goes at one stroke, which catches a process that forks faster than a scan.
    send(-tree.pid, 'SIGKILL');
    return members().filter(({ pid }) => send(pid, 'SIGKILL')).length === 0;
  }, KILL_PATIENCE_MS);
}

/** tree-kill follows parent links, so it goes first; the group then covers children that lost their parent. */
async function endByTreeKill({ pid }: Tree): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    await new Promise((resolve) => treeKill(pid, signal, resolve));
    send(-pid, signal);
    if (await waitUntil(() => !send(-pid, 0), TERM_GRACE_MS)) return;
  }
}

/** By its full path, since Windows would look in the working folder first, which may be a project. */
async function endByTaskkill({ pid }: Tree): Promise<void> {
  const taskkill = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  const options = { timeout: TASKKILL_PATIENCE_MS, windowsHide: true };
  await promisify(execFile)(taskkill, ['/pid', String(pid), '/T', '/F'], options).catch(() =>
    // A policy may forbid taskkill. The first process can still be ended.
    send(pid, 'SIGKILL'),
  );
}

/** False if the process is gone or is another user's. */
function send(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

async function waitUntil(done: () => boolean, limitMs: number): Promise<boolean> {
  for (const deadline = performance.now() + limitMs; !done(); await sleep(POLL_MS)) {
    if (performance.now() > deadline) return false;
  }
  return true;
}

interface Process {
  pid: number;
  parent: number;
  group: number;
  session: number;
  startTime: number;
}

/**
 * Returns a function that lists the living processes of a tree: those in the leader's session, those with
 * the mark, and their descendants. It remembers them, since ending a parent cuts the link to its children.
 */
function linuxMembers(leader: number, mark: string): () => Process[] {
  const startTimes = new Map<number, number>();
  const ownStart = Math.min(...[process.pid, leader].map((pid) => readProcess(pid)?.startTime ?? Infinity));
  const belongs = ({ pid, session, startTime }: Process): boolean =>
    session === leader || startTimes.get(pid) === startTime || readProc(pid, 'environ').includes(mark);

  return () => {
    const candidates = livingProcesses().filter(({ startTime }) => startTime >= ownStart);
    const members = new Set(candidates.filter(belongs));
    // Iterating a Set also visits what is added on the way.
    for (const member of members) {
      startTimes.set(member.pid, member.startTime);
      for (const child of candidates) if (child.parent === member.pid) members.add(child);
    }
    return [...members];
  };
}

/** On Linux: whether a process of the tree is reading a pipe, and is no background job. A shell makes those ignore SIGINT. */
export function hasPipeReader({ pid: leader, mark }: Tree): boolean {
  return linuxMembers(leader, mark)().some(({ pid }) => {
    const ignored = /^SigIgn:\s*\w*(\w)$/m.exec(readProc(pid, 'status'))?.[1] ?? '0';
    return (
      !(Number.parseInt(ignored, 16) & SIGINT_BIT) && linkTarget(`/proc/${pid}/fd/0`)?.startsWith('pipe:')
    );
  });
}

function livingProcesses(): Process[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => readProcess(Number(name)) ?? []);
}

/** On Linux. Undefined if it has ended. */
export function readProcess(pid: number): Process | undefined {
  const stat = readProc(pid, 'stat');
  // The fields follow the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return undefined;
  const field = (index: number): number => Number(fields[index]);
  return { pid, parent: field(1), group: field(2), session: field(3), startTime: field(19) };
}

/** Empty if the process is gone or is another user's. */
export function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
