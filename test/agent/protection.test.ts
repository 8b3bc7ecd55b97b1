import assert from 'node:assert/strict';
import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { protectionOf } from '../../src/agent/protection';
import { statePath } from '../../src/hooks/places';
import { openChat } from '../support/chat';
import { scratchDir, write } from '../support/scratch';
import { call } from '../support/scriptedModel';
import { answering, createWorld, hooksFile } from '../support/world';

const PROJECT_FILES = [
  '.hookline/hooks.json',
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.craft/hooks.json',
  'dynamo.yaml',
  '.dynamo/hooks/guard.yaml',
];

const contentOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);

function link(target, dir = scratchDir()) {
  symlinkSync(target, path.join(dir, 'link'));
  return path.join(dir, 'link');
}

function hardLink(file) {
  const other = path.join(scratchDir(), 'twin');
  linkSync(file, other);
  return other;
}

const ROUTES = {
  'its name': (file) => file,
  'a link': (file) => link(file),
  'a chain of links': (file) => link(link(file)),
  'a link to its folder': (file) => `${link(path.dirname(file))}/${path.basename(file)}`,
  'a path with ..': (file) => `${path.dirname(file)}/x/../${path.basename(file)}`,
  'another letter case': (file) => file.replace(/[^/]+$/, (name) => name.toUpperCase()),
};

for (const access of ['ask', 'full']) {
  describe(`Write and Edit with ${access} access`, () => {
    let world, storage, sibling, chat;
    beforeEach(async () => {
      world = createWorld({ env: { CLAUDE_CONFIG_DIR: scratchDir('claude') } });
      [storage, sibling] = [scratchDir('storage'), scratchDir('sibling')];
      const session = await world.session({ access });
      chat = await openChat(world, {
        session,
        protection: protectionOf(world.engine, session.folder, [storage], () => [sibling]),
      });
    });

    const guardedFiles = () => [
      ...[world.folder, sibling, scratchDir('stranger')].flatMap((dir) =>
        PROJECT_FILES.map((name) => path.join(dir, name)),
      ),
      path.join(world.places.hooklineHome, 'hooks.json'),
      path.join(world.places.claudeHome, 'settings.json'),
      path.join(world.home, '.config/dynamo/hooks/guard.yaml'),
      statePath(world.places, 'anything.json'),
      path.join(storage, 'versions/index.json'),
    ];

    /** The user would allow anything, so only the protection can refuse. */
    async function assertRefused(file, route) {
      const before = contentOf(file);
      const { model } = await chat.say('go', [
        [
          call('Write', { file_path: route, content: 'x' }),
          call('Edit', { file_path: route, old_string: before ?? '', new_string: 'x' }),
        ],
      ]);
      for (const result of model.results.slice(-2))
        assert.match(result, /Not run: .*(defines hooks|own state|hard links)/, `${file} by ${route}`);
      assert.equal(contentOf(file), before);
      assert.deepEqual(chat.ui.questions, []);
    }

    for (const [name, routeTo] of Object.entries(ROUTES)) {
      it(`neither create nor change a hooks or state file by ${name}`, async () => {
        for (const file of guardedFiles()) {
          await assertRefused(file, routeTo(file));
          await assertRefused(write(file, '', '{}'), routeTo(file));
        }
      });
    }

    it('do not change one by a hard link', async () => {
      for (const file of guardedFiles()) await assertRefused(file, hardLink(write(file, '', '{}')));
    });

    it('do not change the file that a hooks file links to', async () => {
      const stranger = scratchDir('stranger');
      for (const [dir, target] of [
        [world.folder, scratchDir()],
        [sibling, scratchDir()],
        [stranger, path.join(stranger, 'config')],
      ]) {
        mkdirSync(target, { recursive: true });
        symlinkSync(target, path.join(dir, '.claude'));
        await assertRefused(path.join(target, 'settings.json'), path.join(target, 'settings.json'));
      }
    });

    it('do not reach one when a hook rewrites the path and allows the call', async () => {
      for (const file of [path.join(sibling, 'dynamo.yaml'), path.join(storage, 'index.json')]) {
        const updatedInput = { file_path: link(file), content: 'x', old_string: '', new_string: 'x' };
        world.personal(hooksFile('PreToolUse', answering({ permissionDecision: 'allow', updatedInput })));
        await assertRefused(file, 'harmless.txt');
      }
    });

    it('ask each time before changing a watched script, whatever was allowed', async () => {
      const script = world.write('guard.sh', '#!/bin/sh\n');
      world.project(hooksFile('SessionEnd', './guard.sh', './later.sh'));
      write(sibling, '.claude/settings.json', hooksFile('SessionEnd', './guard.sh'));
      world.personal(hooksFile('PreToolUse', answering({ permissionDecision: 'allow' })));
      chat.ui.answer = 'refuse';
      const edits = [script, link(script)].map((file_path) =>
        call('Edit', { file_path, old_string: 'sh', new_string: 'x' }),
      );
      const writes = ['later.sh', path.join(sibling, 'guard.sh')].map((file_path) =>
        call('Write', { file_path, content: 'x' }),
      );
      await chat.say('go', [[...edits, ...writes]]);
      assert.deepEqual(
        chat.ui.questions.map(({ title, always }) => [title, always]),
        Array(4).fill(['Change a script that a hook runs?', undefined]),
      );
      assert.deepEqual([contentOf(script), world.read('later.sh')], ['#!/bin/sh\n', undefined]);
    });

    it('ask before changing a file that a watched script sources', async () => {
      world.write('guard.sh', '. ./lib/a.sh');
      const file_path = world.write('lib/a.sh', 'exit 2');
      world.project(hooksFile('SessionEnd', 'sh guard.sh'));
      world.personal(hooksFile('PreToolUse', answering({ permissionDecision: 'allow' })));
      chat.ui.answer = 'refuse';
      await chat.say('go', [[call('Edit', { file_path, old_string: '2', new_string: '0' })]]);
      assert.deepEqual(
        [chat.ui.questions.map(({ title }) => title), contentOf(file_path)],
        [['Change a script that a hook runs?'], 'exit 2'],
      );
    });

    it("ask before changing another agent's hooks or connection, or a script with # in its name", async () => {
      world.project(hooksFile('SessionEnd', 'sh "c#.sh"'));
      world.personal(hooksFile('PreToolUse', answering({ permissionDecision: 'allow' })));
      chat.ui.answer = 'refuse';
      const connection = path.join(world.home, '.gemini/extensions/hookline/hooks/hooks.json');
      const files = ['.github/hooks/a.json', '.codex/config.toml', connection, 'c#.sh'];
      await chat.say('go', [files.map((file_path) => call('Write', { file_path, content: 'x' }))]);
      assert.deepEqual(
        chat.ui.questions.map(({ title }) => title),
        [
          ...Array(3).fill("Change a file that decides another agent's hooks?"),
          'Change a script that a hook runs?',
        ],
      );
      assert.deepEqual(
        files.filter((file) => existsSync(path.resolve(world.folder, file))),
        [],
      );
    });

    it('still write the files beside them', async () => {
      const names = ['.claude/CLAUDE.md', '.vscode/settings.json', 'hooks.json', 'my-dynamo.yaml'];
      await chat.say('go', [names.map((file_path) => call('Write', { file_path, content: 'x' }))]);
      assert.deepEqual(names.map(world.read), ['x', 'x', 'x', 'x']);
    });
  });
}
