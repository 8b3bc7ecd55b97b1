import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { seatbeltProfile } from '../../src/process/confine';
import { cliJson } from '../support/cli';
import { scratchDir, write } from '../support/scratch';
import { bash, createWorld, hooksFile } from '../support/world';

const WRITING_GUARD = hooksFile('PreToolUse', { command: '/bin/sh', args: ['-c', ': >ran'] });

// Only on Linux is the sandbox looked for along PATH.
if (process.platform === 'linux') {
  describe('read-only access without a working sandbox', () => {
    it('runs nothing, says what to install, and turns a guard into a question', async () => {
      const world = createWorld({ env: { PATH: scratchDir('bin') } });
      world.personal(WRITING_GUARD);
      assert.match(await world.engine.sandbox.fault(), /bwrap was not found.*Install bubblewrap/);
      const inEditor = await world.fire(bash(), { access: 'read-only' });
      const inTerminal = await cliJson(world, ['fire', '--access', 'read-only'], bash());
      for (const { decision, runs } of [inEditor, inTerminal])
        assert.deepEqual([decision, runs[0].result], ['ask', 'could-not-run']);
      assert.equal(world.read('ran'), undefined);
    });

    it("passes on the sandbox's complaint, and remembers only success", async () => {
      const bin = scratchDir('bin');
      const { engine } = createWorld({ env: { PATH: bin } });
      write(bin, 'bwrap', '#!/bin/sh\necho "bwrap: no namespaces" >&2; exit 1');
      assert.match(await engine.sandbox.fault(), /no namespaces/);
      write(bin, 'bwrap', '#!/bin/sh\nexit 0');
      assert.equal(await engine.sandbox.fault(), undefined);
      write(bin, 'bwrap', '#!/bin/sh\nexit 1');
      assert.equal(await engine.sandbox.fault(), undefined);
    });

    it('does not take bwrap from the project', async () => {
      const folder = scratchDir('project');
      const used = path.join(folder, 'used');
      const world = createWorld({ folder, env: { PATH: path.join(folder, 'bin') } });
      world.write('bin/bwrap', `#!/bin/sh\n: >'${used}'`);
      world.personal(WRITING_GUARD);
      const { decision } = await world.fire(bash(), { access: 'read-only' });
      assert.deepEqual([decision, existsSync(used)], ['ask', false]);
    });
  });
}

describe('the macOS sandbox profile', () => {
  it('denies every write before it allows the given paths, quoted', () => {
    const rules = seatbeltProfile(['/private/a "b"\\é']).split('\n');
    assert.deepEqual(
      rules.filter((rule) => !/"\/dev\/|\/tmp/.test(rule)),
      [
        '(version 1)',
        '(allow default)',
        '(deny file-write*)',
        '(allow file-write* (subpath "/private/a \\"b\\"\\\\é"))',
      ],
    );
  });

  it('lets bash 3.2 make its here-documents, and nothing else beside them', () => {
    const allowed = new RegExp(/regex #"(.*)"/.exec(seatbeltProfile([]))[1]);
    const files = ['/private/var/tmp/sh-thd-1712', '/private/tmp/sh-thd1712'];
    const others = ['/private/tmp/a', '/private/tmp/sh-thd-1/a', '/Users/me/private/tmp/sh-thd-1'];
    assert.deepEqual(
      [...files, ...others].filter((file) => allowed.test(file)),
      files,
    );
  });
});
