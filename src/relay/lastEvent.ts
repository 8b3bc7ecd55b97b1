// When each agent last called the relay, whether or not a hook was listening.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { quietly } from '../base/errors';
import { cut } from '../base/text';
import { type Places, statePath } from '../hooks/places';
import type { AgentAdapter } from './adapter';

function fileOf(places: Places, { id }: AgentAdapter): string {
  return statePath(places, 'relay', `last-${id}`);
}

export function noteEvent(places: Places, agent: AgentAdapter, event: string): void {
  quietly(() => writeFileSync(fileOf(places, agent), event, { mode: 0o600 }));
}

export function lastEventOf(places: Places, agent: AgentAdapter): { at: number; event: string } | undefined {
  const file = fileOf(places, agent);
  return quietly(() => ({ at: statSync(file).mtimeMs, event: cut(readFileSync(file, 'utf8'), 40) }));
}
