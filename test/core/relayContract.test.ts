import assert from 'node:assert/strict';
import cases from '../fixtures/contract-cases.json';
import { relay, toolCall } from '../support/relay';
import { createWorld } from '../support/world';

const PERMISSIONS = { proceed: undefined, allow: 'allow', ask: 'ask', block: 'deny', halt: 'deny' };

describe('cases recorded from Claude Code, through the relay', () => {
  for (const { name, settings, call } of cases) {
    if (!/pre.?tool.?use/i.test(Object.keys(settings.hooks ?? {}).join())) continue;
    it(name, async () => {
      // A world for each, since the hooks leave marks.
      const [direct, relayed] = [createWorld(), createWorld()];
      for (const world of [direct, relayed]) {
        world.write('.hookline/hooks.json', settings);
        await world.trust();
      }
      const inputIn = (world) => JSON.parse(JSON.stringify(call.input).replaceAll('$WS', world.folder));
      const { file_path: path, content: file_text, command } = inputIn(relayed);

      const [outcome, { answer }] = await Promise.all([
        direct.fire(toolCall(call.tool, inputIn(direct))),
        relay(relayed, toolCall(call.tool, { path, file_text, command })),
      ]);
      assert.equal(answer.permissionDecision, PERMISSIONS[outcome.decision]);
      if (!JSON.stringify(settings).includes('"async'))
        assert.equal(relayed.read('fired'), direct.read('fired'));
    });
  }
});
