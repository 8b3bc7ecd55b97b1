import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { openChat } from '../support/chat';
import { call } from '../support/scriptedModel';
import { answering, createWorld, hooksFile } from '../support/world';

const deny = ['Read(./.env)', 'Read(secrets/**)', 'Edit(locked.txt)', 'Bash(touch:*)'];

for (const access of ['ask', 'full']) {
  for (const trusted of [true, false]) {
    describe(`permissions.deny with ${access} access, in ${trusted ? 'a trusted' : 'an untrusted'} folder`, () => {
      let world, chat;
      beforeEach(async () => {
        world = createWorld();
        world.project({ permissions: { deny }, ...hooksFile('Stop', 'true') });
        world.personal(hooksFile('PreToolUse', answering({ permissionDecision: 'allow' })));
        world.write('.env', 'token=hidden');
        world.write('secrets/deep/key.txt', 'token=hidden');
        world.write('open.txt', 'token=public');
        symlinkSync('.env', path.join(world.folder, 'alias.txt'));
        if (trusted) await world.trust();
        chat = await openChat(world, { session: await world.session({ filtersSearches: true, access }) });
      });
      const resultsOf = async (...calls) => (await chat.say('go', [calls])).model.results;

      it('blocks the calls that a rule names, though a hook allows them', async () => {
        const results = await resultsOf(
          call('Read', { file_path: '.env' }),
          call('Read', { file_path: 'alias.txt' }),
          call('Grep', { pattern: 'token', path: 'secrets' }),
          call('Write', { file_path: 'locked.txt', content: 'x' }),
          call('Bash', { command: 'true && touch made' }),
        );
        assert.deepEqual(chat.ui.ends, Array(5).fill('blocked'));
        for (const result of results) assert.match(result, /permissions\.deny forbids this/);
        assert.deepEqual([world.read('locked.txt'), world.read('made')], [undefined, undefined]);
      });

      it('leaves denied files out of a search from above, and counts them whatever they hold', async () => {
        const note = (count) => `\n[Files left out because a permission rule covers them: ${count}]`;
        assert.deepEqual(
          await resultsOf(
            call('Grep', { pattern: 'token', output_mode: 'content' }),
            call('Grep', { pattern: 'token', path: '..' }),
            call('Grep', { pattern: 'absent' }),
            call('Glob', { pattern: '**/*.txt' }),
            call('Glob', { pattern: 'secrets/**' }),
            call('Glob', { pattern: 'open.*' }),
          ),
          [
            `open.txt:1:token=public${note(3)}`,
            `open.txt${note(3)}`,
            `No matches.${note(3)}`,
            `open.txt${note(2)}`,
            `No matches.${note(1)}`,
            'open.txt',
          ],
        );
      });
    });
  }
}

describe('permissions.ask', () => {
  it('keeps a file out of a search, unless the user agreed to that search', async () => {
    const world = createWorld();
    world.project({ permissions: { ask: ['Read(secrets/**)'] } });
    world.write('secrets/key.txt', 'token undefined');
    world.answer = true;
    const chat = await openChat(world, { session: await world.session({ filtersSearches: true }) });
    const calls = [call('Grep', { pattern: 'token' }), call('Grep', { pattern: 'token', path: 'secrets' })];
    const [above, within] = (await chat.say('go', [calls])).model.results;
    assert.match(above, /^No matches/);
    assert.match(within, /key\.txt/);
  });
});
