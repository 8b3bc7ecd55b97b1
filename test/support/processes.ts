import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { isRunning } from './world';

/** The running processes that have this scratch home, and so were started by the test that made it. */
export function processesWithHome(home: string): { pid: number; command: string }[] {
  if (process.platform !== 'linux') {
    const lines = execFileSync('ps', ['-Eww', '-axo', 'pid=,command='], { encoding: 'utf8' }).split('\n');
    return lines
      .filter((line) => line.includes(`HOME=${home}`))
      .map((line) => ({ pid: Number.parseInt(line, 10), command: line }));
  }
  const read = (pid, file) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid && read(pid, 'environ').split('\0').includes(`HOME=${home}`) && isRunning(pid))
    .map((pid) => ({ pid, command: read(pid, 'cmdline') }));
}
