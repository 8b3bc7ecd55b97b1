import assert from 'node:assert/strict';
import { cli } from './cli';

/** Sends one event as Copilot would. Gives the answer, and the text of the progress lines before it. */
export async function relay(world, event: object | string) {
  const payload = typeof event === 'string' ? event : { session_id: 'one', cwd: world.folder, ...event };
  const { code, stdout } = await cli(
    { ...world, env: { ...world.env, COPILOT_CLI: '1' } },
    ['relay', 'copilot'],
    payload,
  );
  assert.equal(code, 0);
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const answer = lines.pop();
  assert.ok(lines.every(({ type }) => type === 'progress'));
  const messages = lines.map(({ message }) => message);
  return { answer, lines: messages, shown: messages.join('\n') };
}

export function toolCall(tool_name: string, tool_input: unknown) {
  return { hook_event_name: 'PreToolUse', tool_name, tool_input };
}
