// Reads /proc, so the measures that use this need Linux.
import { readdirSync, readFileSync } from 'node:fs';

/** Empty for a process that has ended meanwhile. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

export function descendantsOf(parent: number): number[] {
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const children = all.filter((pid) => read(pid, 'status').includes(`\nPPid:\t${parent}\n`));
  return children.flatMap((pid) => [pid, ...descendantsOf(pid)]);
}

export function helpersOf(host: number): number[] {
  return descendantsOf(host).filter((pid) => read(pid, 'cmdline').includes('dist/helper.js'));
}

export function residentMegabytes(pid: number): number {
  return (Number(/VmRSS:\s*(\d+)/.exec(read(pid, 'status'))[1]) * 1024) / 1e6;
}
