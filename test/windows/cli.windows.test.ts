import assert from 'node:assert/strict';
import { isAlive } from '../../src/base/files';
import { cli, cliJson } from '../support/cli';
import { eventually, scratchDir, write } from '../support/scratch';
import { bash, hooksFile } from '../support/world';
import { fingerprintIn, problemsIn, REFUSE, script, windowsWorld } from './support';

const OWN = '.hookline/hooks.json';
const guard = (...hooks) => hooksFile('PreToolUse', ...hooks);

describe('the command line on Windows', () => {
  it('runs a guard only with its fingerprint, which a change to its script voids', async () => {
    const world = windowsWorld();
    world.write(OWN, guard({ command: 'node', args: ['${CLAUDE_PROJECT_DIR}\\hooks\\guard.js'] }));
    world.write('hooks/guard.js', 'require("./rule")');
    world.write('hooks/rule.js', 'fs = require("fs"); fs.appendFileSync("ran", "x"); process.exit(2)');
    assert.deepEqual(await problemsIn(world), '');
    await cli(world, ['fire'], bash());
    assert.equal(world.read('ran'), undefined);

    const trusted = ['fire', '--trust', await fingerprintIn(world)];
    assert.deepEqual([(await cli(world, trusted, bash())).code, world.read('ran')], [2, 'x']);
    world.write('hooks/rule.js', 'require("fs").appendFileSync("ran", "changed")');
    await cli(world, trusted, bash());
    assert.equal(world.read('ran'), 'x');
  });

  it('follows the ledger, however the folder is spelt', async () => {
    const world = windowsWorld();
    world.write(OWN, guard(REFUSE));
    await world.trust();
    for (const folder of [world.folder, world.folder.toLowerCase().replace('\\', '/')])
      assert.equal((await cliJson(world, ['fire', '--folder', folder], bash())).reason, 'not that', folder);
  });

  it('runs cases, and logs what was fired', async () => {
    const world = windowsWorld();
    world.write(OWN, guard({ ...REFUSE, if: 'Bash(rm *)' }));
    const cases = [
      { name: 'stops rm', event: bash('rm a'), expect: 'block', reason: 'not that' },
      { name: 'lets ls go', event: bash('ls'), expect: 'proceed' },
    ];
    world.write('.hookline/tests.json', { cases });
    await world.trust();
    await cli(world, ['fire'], bash('rm a'));
    const { runs } = await cliJson(world, ['log']);
    assert.deepEqual(
      runs.map(({ result }) => result),
      ['blocked'],
    );
    assert.match((await cli(world, ['test'])).stdout, /2 passed, 0 failed/);
  });

  it('reports a missing script and a missing program', async () => {
    const world = windowsWorld();
    world.personal(guard({ command: 'no-such-program', args: [] }));
    world.write(OWN, guard({ command: 'node', args: ['.\\hooks\\gone.js'] }));
    assert.match(await problemsIn(world), /gone\.js/);
    assert.match((await cliJson(world, ['fire'], bash())).warnings.join(), /no-such-program was not found/);
  });

  it("starts a batch file from PATH, and never the project's program of that name", async () => {
    const bin = scratchDir('bin');
    write(bin, 'guard.cmd', '@exit 2\r\n');
    const world = windowsWorld({ PATH: bin });
    world.write('guard.cmd', '@echo x> ran\r\n');
    world.personal(guard({ command: 'guard', args: [] }));
    assert.deepEqual([(await cli(world, ['fire'], bash())).code, world.read('ran')], [2, undefined]);
  });

  // Wine's taskkill refuses /T, so there it always fails.
  it("ends a late hook though taskkill fails, and never starts the project's taskkill", async () => {
    const world = windowsWorld();
    world.write('taskkill.cmd', '@echo x> ran\r\n');
    const late = 'fs.writeFileSync("pid", String(process.pid)); setTimeout(() => {}, 60000)';
    world.personal(guard(script(late, { timeout: 3 })));
    const { runs } = await cliJson(world, ['fire'], bash());
    assert.deepEqual([runs[0].result, world.read('ran')], ['timed-out', undefined]);
    await eventually(() => !isAlive(Number(world.read('pid'))));
  });
});
