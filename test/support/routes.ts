// Sends one Bash or file call by each route, and gives what its user would learn in one shape.
import assert from 'node:assert/strict';
import { createApi } from '../../src/engine/api';
import { warningIn } from '../../src/engine/fold';
import { openChat } from './chat';
import { cliJson } from './cli';
import { relay, toolCall } from './relay';
import { call } from './scriptedModel';
import { createWorld } from './world';

const DECISIONS = { deny: 'block', ask: 'ask', allow: 'allow' };
const SHOWN = /^Hookline: (?:Hook failed|Warning|Withheld|Hook message)(?: \(([^]*?)\))?: ([^]*)/;

type Route = (world, tool: string, input) => Promise<{ decision: string; warnings: string[] }>;

/** `world.cwd` is where the chat starts, if not in the world's folder. */
export const ROUTES: Record<string, Route> = {
  async agent(world, tool, input) {
    const session = world.unstarted({ folder: world.cwd ?? world.folder });
    const fire = session.fire.bind(session);
    const stop = new AbortController();
    let seen;
    // The turn ends at the guards, so that only they leave marks.
    session.fire = async (event, signal) => {
      if (event.hook_event_name !== 'PreToolUse') return { decision: 'proceed', context: [] };
      const outcome = await fire(event, signal);
      seen = {
        decision: outcome.decision,
        warnings: world.notices.flatMap((notice) => warningIn(notice) ?? []),
      };
      stop.abort();
      return outcome;
    };
    await (await openChat(world, { session })).say('go', [call(tool, input)], stop.signal);
    return seen;
  },

  async api(world, tool, input) {
    const warnings = [];
    const api = createApi(world.engine, {
      refusal: () => undefined,
      showNotice() {},
      ask: async () => false,
    });
    const onNotice = (notice) => warnings.push(...[warningIn(notice) ?? []].flat());
    const session = await api.startSession({ agent: 'test', folder: world.cwd ?? world.folder, onNotice });
    const { decision } = await session.fire(toolCall(tool, input) as never);
    return { decision, warnings };
  },

  async fire(world, tool, input) {
    const { decision, warnings } = await cliJson(world, ['fire'], toolCall(tool, input), world.cwd);
    return { decision, warnings };
  },

  async relay(world, tool, { file_path: path, content: file_text, ...rest }) {
    const event = { ...toolCall(tool, { path, file_text, ...rest }), cwd: world.cwd ?? world.folder };
    const { answer, lines } = await relay(world, event);
    const halted = answer.permissionDecisionReason?.includes('A hook has ended this turn');
    const warnings = warningsIn(lines, 'PreToolUse');
    return { decision: halted ? 'halt' : (DECISIONS[answer.permissionDecision] ?? 'proceed'), warnings };
  },
};

/** The same for the events that are not about a call that is still ahead. The agent fires them as the API does. */
export const EVENT_ROUTES: Record<string, (world, event) => Promise<object>> = {
  async session(world, event) {
    const { decision, warnings, context } = await world.fire(event);
    return { objects: decision === 'block', warnings, context };
  },
  async fire(world, event) {
    const { decision, warnings, context } = await cliJson(world, ['fire'], event);
    return { objects: decision === 'block', warnings, context };
  },
  async relay(world, event) {
    const { answer, lines } = await relay(world, event);
    const parts = (answer.additionalContext ?? answer.reason ?? '').split('\n\n').filter(Boolean);
    const context = parts.flatMap((part) => /^Reminder from a hook: ([^]*)/.exec(part)?.[1] ?? []);
    return {
      objects: parts.length > context.length,
      warnings: warningsIn(lines, event.hook_event_name),
      context,
    };
  },
};

function warningsIn(lines: string[], event: string): string[] {
  return lines.flatMap((line) => {
    const [, command, text] = SHOWN.exec(line) ?? [];
    return text === undefined ? [] : command ? `${event} hook \`${command}\`: ${text}` : text;
  });
}

/** Sends the call by every route, each in a world of its own, and gives what they agree on. */
export function byEveryRoute(prepare: (world) => unknown, tool = 'Bash', input: object = { command: 'ls' }) {
  const inputIn = (world) => JSON.parse(JSON.stringify(input).replaceAll('$WS', world.folder));
  return agreed(ROUTES, prepare, (send, world) => send(world, tool, inputIn(world)));
}

export async function agreed(
  routes: object,
  prepare: (world) => unknown,
  use: (send, world) => Promise<{ warnings }>,
) {
  const results = await Promise.all(
    Object.entries(routes).map(async ([route, send]) => {
      const world = createWorld();
      await prepare(world);
      await world.store.reconcile();
      const result = await use(send, world);
      // A chat that has fired SessionStart is told some things earlier.
      const text = JSON.stringify({
        ...result,
        warnings: result.warnings.sort(),
        fired: world.read('fired'),
      });
      return [route, JSON.parse(text.replaceAll(world.folder, '$WS').replaceAll(world.home, '~'))];
    }),
  );
  const [[, first]] = results;
  assert.deepEqual(Object.fromEntries(results), Object.fromEntries(results.map(([route]) => [route, first])));
  return first;
}
