import { readdirSync, readFileSync } from 'node:fs';

interface Process {
  pid: number;
  parent: number;
  session: number;
  startTime: number;
}

/**
 * Returns a function that lists the living processes of a tree: those in the leader's session, those with
 * the mark, and their descendants. It remembers them, since ending a parent cuts the link to its children.
 */
export function linuxMembers(leader: number, mark: string): () => number[] {
  const startTimes = new Map<number, number>();
  const ownStart = readProcess(process.pid)?.startTime ?? 0;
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
    return [...members].map(({ pid }) => pid);
  };
}

function livingProcesses(): Process[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => readProcess(Number(name)) ?? []);
}

function readProcess(pid: number): Process | undefined {
  const stat = readProc(pid, 'stat');
  // The fields follow the program's name, which may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return undefined;
  return { pid, parent: Number(fields[1]), session: Number(fields[3]), startTime: Number(fields[19]) };
}

/** Empty if the process is gone or is another user's. */
function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}
