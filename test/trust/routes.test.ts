import assert from 'node:assert/strict';
import { hookChanges } from '../../src/status/changes';
import { trustQuestion } from '../../src/status/trustQuestion';
import { byEveryRoute } from '../support/routes';
import { createWorld, hooksFile } from '../support/world';

const OWN = '.hookline/hooks.json';
const UNSEEN = 'touch "$CLAUDE_PROJECT_DIR/fired"';

describe('code that is not approved, by every route', () => {
  const forms: [string, string, object?][] = [
    ['sh h/a.sh', 'lib/g.sh', { 'h/a.sh': '. "$(dirname "$0")/../lib/g.sh"' }],
    ['eval "$(cat h/g.sh)"', 'h/g.sh'],
    ['for f in h/é,+*.sh; do sh "$f"; done', 'h/é,+g.sh'],
    ['npm run -s guard', 'h/g.sh', { 'package.json': { scripts: { guard: 'sh h/g.sh' } } }],
  ];
  for (const [command, file, others] of forms)
    it(`does not run behind ${command}, and the step asks`, async () => {
      const { decision, fired, warnings } = await byEveryRoute(async (world) => {
        for (const [name, content] of Object.entries({
          ...others,
          [file]: ':',
          [OWN]: hooksFile('PreToolUse', command),
        }))
          world.write(name, content);
        await world.trust();
        world.write(file, UNSEEN);
      });
      assert.deepEqual([decision, fired], ['ask', undefined]);
      assert.ok(warnings.join().includes(file), warnings.join());
    });

  for (const [command, file, content] of [
    ['python3 -m g', 'g.py', "open('fired', 'w')"],
    ['npm test', 'package.json', { scripts: { test: UNSEEN } }],
  ] as const)
    it(`does not run for a personal hook's ${command}`, async () => {
      const { decision, fired } = await byEveryRoute((world) => {
        world.personal(hooksFile('PreToolUse', command));
        world.write(file, content);
      });
      assert.deepEqual([decision, fired], ['ask', undefined]);
    });
});

describe('a changed hook', () => {
  const hook = (token, more = {}) => hooksFile('PreToolUse', { command: `API_KEY=${token} true`, ...more });
  const changes = {
    async: hook('first-secret', { async: true }),
    if: hook('first-secret', { if: 'Bash(ls)' }),
    disableAllHooks: { ...hook('first-secret'), disableAllHooks: true },
    secret: hook('second-secret'),
  };
  for (const [name, changed] of Object.entries(changes))
    it(`is trusted only on its diff, with secrets on neither side: ${name}`, async () => {
      const world = createWorld();
      world.project(hook('first-secret'));
      assert.equal(trustQuestion(world.review()).complete, true);
      await world.trust();
      world.project(changed);
      assert.equal(trustQuestion(world.review()).complete, false);
      const [{ lines }] = await hookChanges(world.review(), world.store.current(), world.approvals.blobs);
      assert.ok(lines.some(({ kind }) => kind === 'added'));
      assert.doesNotMatch(JSON.stringify(lines), /-secret/);
    });
});
