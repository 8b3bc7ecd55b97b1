import { readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT } from './scratch';

const page = readFileSync(path.join(ROOT, 'docs/agents.md'), 'utf8');
const [head, , ...rows] = /## What works where\s+((?:\|.*\n)+)/
  .exec(page)[1]
  .trim()
  .split('\n')
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );

/** The manual's table of what works in an agent, by row. */
export function claimsAbout(agentName: string): Record<string, string> {
  return Object.fromEntries(rows.map((cells) => [cells[0], cells[head.indexOf(agentName)]]));
}
