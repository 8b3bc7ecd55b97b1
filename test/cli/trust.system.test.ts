import assert from 'node:assert/strict';
import { atTerminal, cli, cliJson } from '../support/cli';
import { bash, createWorld, hooksFile } from '../support/world';

function project() {
  const world = createWorld();
  world.project(hooksFile('PreToolUse', 'sh g.sh'));
  world.write('g.sh', ': one\n');
  return world;
}
const runsInWindow = async (world) => (await world.fire()).runs.length;
const runsInTerminal = async (world) => (await cliJson(world, ['fire'], bash())).runs.length;

describe('hookline trust', () => {
  it('reaches an open window, whose revocation reaches the terminal', async () => {
    const world = project();
    assert.equal(await runsInWindow(world), 0);
    assert.match((await atTerminal(world, 'trust', 'y')).output, /sh g\.sh[^]*: one[^]*Trust\? \[y\/N\]/);
    assert.deepEqual([await runsInWindow(world), await runsInTerminal(world)], [1, 1]);
    assert.equal(world.store.current().grant(world.group().key).value.by, 'terminal');
    await world.approvals.revoke(world.group().key);
    assert.equal(await runsInTerminal(world), 0);
  });

  it('takes anything but yes for no', async () => {
    const world = project();
    for (const answer of ['', 'n', 'yep', '\x04']) await atTerminal(world, 'trust', answer);
    assert.equal(await runsInWindow(world), 0);
  });

  it('cannot be given through a pipe', async () => {
    const world = project();
    assert.match((await cli(world, ['trust'], 'y\n')).stderr, /needs a terminal/);
    for (const line of ['trust | cat', 'trust < g.sh'])
      assert.match((await atTerminal(world, line, 'y')).output, /needs a terminal/);
    assert.equal(await runsInWindow(world), 0);
  });

  it('trusts nothing that changed while it asked', async () => {
    const world = project();
    const { code } = await atTerminal(world, 'trust', 'y', {
      meanwhile: () => void world.write('g.sh', ': two'),
    });
    assert.deepEqual([code, world.review().trust], [1, 'untrusted']);
  });

  it("shows a change in colour, without the file's own escapes, and a long one through the pager", async () => {
    const world = project();
    await world.trust();
    world.write('g.sh', ': two \x1b[2J\n');
    const { output } = await atTerminal(world, 'trust', 'n', { env: { PAGER: 'cat > paged' } });
    assert.ok(
      output.includes('\x1b[31m- : one') && output.includes('\x1b[32m+ : two') && !output.includes('\x1b[2J'),
      output,
    );
    assert.equal(world.read('paged'), undefined);
    world.write('g.sh', ': many\n'.repeat(50));
    await atTerminal(world, 'trust', 'y', { env: { PAGER: `cat > ${world.folder}/paged` } });
    assert.match(world.read('paged'), /\+ : many/);
    assert.equal(await runsInWindow(world), 1);
  });

  it('leaves Ctrl+C to the pager', async () => {
    const world = project();
    world.write('g.sh', ': many\n'.repeat(50));
    await atTerminal(world, 'trust', 'y', { env: { PAGER: 'kill -INT $PPID $$; cat' } });
    assert.equal(await runsInWindow(world), 1);
  });

  it('is ended by untrust, in an open window too', async () => {
    const world = project();
    await world.trust();
    await atTerminal(world, 'untrust', 'y');
    assert.equal(await runsInWindow(world), 0);
  });
});
