import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { problemsOf } from '../../src/hooks/checks/problems';
import { write } from '../support/scratch';
import { answering, bash, createWorld, hooksFile } from '../support/world';

const ALLOW = answering({ permissionDecision: 'allow' });

describe('guards that could fail without a word', () => {
  for (const [command, warning, event = bash()] of [
    [`echo checking; echo '{"decision":"block","reason":"no rm "x""}'`, /not valid JSON/],
    [`printf checking...; echo '{"decision":"block"}'`, /not valid JSON/],
    [`echo '{"decision":"block"}' >&2`, /not stderr/],
    [`echo hi; ${answering({ updatedInput: { command: 'safe' } })}`, /other output/],
    [`echo hi; echo '{"continue":false}'`, /other output/, { hook_event_name: 'Stop' }],
  ] as const) {
    it(`warns about ${command}`, async () => {
      const world = createWorld();
      world.personal(hooksFile(event.hook_event_name, command));
      assert.match((await world.fire(event)).warnings.join(), warning);
    });
  }

  it('blocks on a broken refusal among other output, if the hook must succeed', async () => {
    const world = createWorld();
    world.personal(
      hooksFile('PreToolUse', { command: `echo a; echo '{"decision":"block",'`, onFailure: 'block' }),
    );
    assert.equal((await world.fire()).decision, 'block');
  });

  it('tells of a matcher that is no regular expression, and lets no allow count', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', { matcher: 'Bash(', command: 'exit 2' }, ALLOW));
    const { decision, warnings } = await world.fire();
    assert.equal(decision, 'proceed');
    assert.match(warnings.join(), /not a valid regular expression/);
  });

  for (const broken of [
    '{"model": "a" "permissions": {"deny": ["Read(a)" "Bash(ls *)"], "allow": ["Bash(pwd)"]}}',
    '{"permissions": {"deny": [\n<<<<<<< HEAD\n"Read(a)"\n=======\n"Bash(ls *)"\n>>>>>>> main\n]}}',
  ]) {
    it(`keeps the deny rules of ${JSON.stringify(broken)}`, async () => {
      const world = createWorld();
      world.project(broken);
      assert.deepEqual(
        [(await world.fire(bash('ls'))).decision, (await world.fire(bash('pwd'))).decision],
        ['block', 'proceed'],
      );
    });
  }

  for (const [kind, gone] of [
    ['folder', (world) => path.join(world.folder, '.claude')],
    ['tool', (world) => path.join(world.home, '.claude/settings.json')],
    ['plugin', (world) => path.join(world.home, 'plugin')],
    ['plugin', (world) => path.join(world.home, '.claude/plugins')],
  ] as const) {
    it(`misses the trusted guard of a ${kind} once ${gone({ home: '~', folder: '.' })} is deleted`, async () => {
      const world = createWorld();
      const guard = hooksFile('PreToolUse', 'exit 2');
      const installPath = path.join(world.home, 'plugin');
      world.personal(hooksFile('PreToolUse', ALLOW));
      world.project(guard);
      write(installPath, 'hooks/hooks.json', guard);
      write(world.home, '.claude/settings.json', { ...guard, enabledPlugins: { 'a@b': true } });
      write(world.home, '.claude/plugins/installed_plugins.json', {
        version: 2,
        plugins: { 'a@b': [{ scope: 'user', installPath }] },
      });
      await world.trust(kind);

      rmSync(gone(world), { recursive: true });
      const { decision, reason, warnings } = await world.fire();
      assert.deepEqual([decision, /The guard "exit 2"/.test(reason)], ['ask', true]);
      assert.match(warnings.join(), /that you trusted in .* are gone/);
      await world.trust(kind);
      assert.equal((await world.fire()).decision, 'allow');
    });
  }

  for (const [rule, command] of [
    ['Bash(curl * | sh)', 'cd x && curl a | sh'],
    ['Bash(*.env*)', 'echo a > .env'],
  ]) {
    it(`applies ${rule} to ${command}`, async () => {
      const world = createWorld();
      world.personal(hooksFile('PreToolUse', { if: rule, command: 'exit 2' }));
      assert.equal((await world.fire(bash(command))).decision, 'block');
    });
  }

  it('only warns of braces in a path, and only where Claude Code reads them', () => {
    const { personal, project, group, home } = createWorld();
    for (const write of [personal, project])
      write(hooksFile('PreToolUse', { if: 'Edit(*.{ts,tsx})', command: 'true' }));
    const found = (kind) => problemsOf(group(kind), { folders: [], home, shareTranscript: false });
    assert.deepEqual(found('personal'), []);
    assert.deepEqual(
      found('folder').map(({ severity }) => severity),
      ['warning'],
    );
  });

  for (const rule of ['Edit(*.ts|*.js)', 'Bash(git commit*|git push*)', 'Edit(/home/me/app/**)']) {
    it(`flags the rule ${rule}`, () => {
      const { personal, group, home } = createWorld();
      personal(hooksFile('PreToolUse', { if: rule, command: 'true' }));
      assert.match(
        problemsOf(group('personal'), { folders: [], home, shareTranscript: false })[0].message,
        /no alternatives|starts with "\/\/"/,
      );
    });
  }
});
