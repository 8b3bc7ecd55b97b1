import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import cases from '../fixtures/contract-cases.json';
import { openChat } from '../support/chat';
import { eventually } from '../support/scratch';
import { call } from '../support/scriptedModel';
import { createWorld } from '../support/world';

function timesMarked(file: string) {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean).length || 1 : 0;
}

describe('cases recorded from Claude Code', () => {
  for (const { name, settings, call: recorded, expect } of cases) {
    it(name, async () => {
      const world = createWorld();
      world.write('.claude/settings.json', settings);
      await world.trust();
      const input = Object.fromEntries(
        Object.entries(recorded.input).map(([key, value]) => [key, value.replace('$WS', () => world.folder)]),
      );

      const chat = await openChat(world);
      const { model } = await chat.say('go', [call(recorded.tool, input)]);

      const fired = () => timesMarked(path.join(world.folder, 'fired'));
      if (JSON.stringify(settings).includes('"async":true')) await eventually(fired);
      const seen = {
        fired: fired(),
        toolRan: existsSync(path.join(world.folder, 'ran')),
        modelSawMark: model.seen.includes('MARK7'),
        requests: model.requests.length,
      };
      assert.deepEqual(Object.fromEntries(Object.keys(expect).map((key) => [key, seen[key]])), expect);
    });
  }
});
