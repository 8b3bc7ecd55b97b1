// When each agent last called the relay, whether or not a hook was listening.
import { constants, readFileSync, statSync, writeFileSync } from 'node:fs';
import { quietly } from '../base/errors';
import { type Places, statePath } from '../hooks/places';
import type { AgentAdapter } from './adapter';

const LENGTH = 40;

function fileOf(places: Places, { id }: AgentAdapter): string {
  return statePath(places, 'relay', `last-${id}`);
}

export function noteEvent(places: Places, agent: AgentAdapter, event: string): void {
  // Written over in place, since some file systems flush a file that has been cut short.
  const flag = constants.O_WRONLY | constants.O_CREAT;
  quietly(() =>
    writeFileSync(fileOf(places, agent), event.padEnd(LENGTH), { flag: flag as never, mode: 0o600 }),
  );
}

export function lastEventOf(places: Places, agent: AgentAdapter): { at: number; event: string } | undefined {
  const file = fileOf(places, agent);
  return quietly(() => ({
    at: statSync(file).mtimeMs,
    event: readFileSync(file, 'utf8').slice(0, LENGTH).trim(),
  }));
}
