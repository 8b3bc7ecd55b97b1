import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import type { Job } from '../../src/process/runner';
import { openChat } from '../support/chat';
import { cliJson } from '../support/cli';
import { eventually, scratchDir, write } from '../support/scratch';
import { call } from '../support/scriptedModel';
import { bash, createWorld, hooksFile } from '../support/world';

const READ_ONLY = { access: 'read-only' };
const READ_THEN_WRITE = 'cat notes.txt >&2; touch made; touch ~/made';

function isAnyRunning(word) {
  return readdirSync('/proc').some((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(word);
    } catch {
      return false;
    }
  });
}

describe('the read-only sandbox', () => {
  let world: ReturnType<typeof createWorld>;
  beforeEach(async () => {
    world = createWorld({ folder: scratchDir("a b$x'é"), settings: { shareTranscript: true } });
    world.write('notes.txt', 'readable');
    assert.equal(await world.engine.sandbox.fault(), undefined);
  });

  const run = (script, { signal, ...fields }: Partial<Job> & { signal?: AbortSignal } = {}) => {
    const job = {
      launch: { shell: 'bash', script },
      cwd: world.folder,
      env: {},
      stdin: '',
      timeoutMs: 20_000,
    };
    return world.unstarted(READ_ONLY).runner.run({ ...job, ...fields } as Job, signal);
  };
  const assertReadButNotWritten = (output) => {
    assert.match(output, /readable.*Read-only file system.*Read-only file system/s);
    assert.deepEqual([world.read('made'), existsSync(path.join(world.home, 'made'))], [undefined, false]);
  };
  const sayInChat = async (command) => {
    const session = await world.session(READ_ONLY);
    const { say } = await openChat(world, { session, runner: session.runner });
    return (await say('go', [call('Bash', { command })])).model.results[0];
  };

  it("lets the agent's Bash read the project, and write neither to it nor to the home folder", async () => {
    assertReadButNotWritten(await sayInChat(READ_THEN_WRITE));
  });

  it('asks before a call whose guard it broke', async () => {
    world.personal(hooksFile('PreToolUse', 'echo checked >>log'));
    assert.match(await sayInChat('echo hello'), /the user refused/);
    assert.deepEqual([world.questions.length, world.read('log')], [1, undefined]);
  });

  for (const [form, hook] of Object.entries({
    shell: `${READ_THEN_WRITE}; exit 2`,
    program: { command: 'sh', args: ['-c', `${READ_THEN_WRITE}; exit 2`] },
  })) {
    it(`holds a ${form} hook, in the editor and on the command line`, async () => {
      world.personal(hooksFile('PreToolUse', hook));
      assertReadButNotWritten((await world.fire(bash(), READ_ONLY)).reason);
      assertReadButNotWritten((await cliJson(world, ['fire', '--access', 'read-only'], bash())).reason);
    });
  }

  it('does not use a shell that was started before the chat became read-only', async () => {
    world.personal(hooksFile('PreToolUse', '! grep -q write || touch made'));
    const session = await world.session();
    await session.fire(bash());
    session.setAccess('read-only');
    assert.deepEqual([(await session.fire(bash('write'))).decision, world.read('made')], ['ask', undefined]);
  });

  it("gives throw-away temp folders, and hides the host's", async () => {
    const hidden = write(scratchDir(), 'file', '');
    const name = randomUUID();
    const { stdout } = await run(
      `for d in "$TMPDIR" /tmp /dev/shm; do touch "$d/${name}" && echo ok; done; ls ${hidden}`,
    );
    assert.equal(stdout, 'ok\nok\nok\n');
    assert.deepEqual([existsSync(`/tmp/${name}`), existsSync(`/dev/shm/${name}`)], [false, false]);
  });

  it('keeps a plugin and a linked PATH entry readable under the temp folder', async () => {
    const [plugin, bin, link] = [scratchDir(), scratchDir(), path.join(scratchDir(), 'link')];
    write(plugin, 'data', 'from the plugin');
    write(bin, 'show', '#!/bin/sh\ncat "$CLAUDE_PLUGIN_ROOT/data"');
    symlinkSync(bin, link);
    const env = { CLAUDE_PLUGIN_ROOT: plugin, PATH: `${link}:${process.env.PATH}` };
    assert.equal((await run('show', { env })).stdout, 'from the plugin');
  });

  it('has no capabilities, and sees only its own processes', async () => {
    const { stdout } = await run('echo $$; grep CapEff /proc/self/status');
    assert.match(stdout, /^2\nCapEff:\s+0+\n$/);
  });

  it('opens the standard streams by name', async () => {
    assert.equal((await run('cat /dev/stdin >/dev/stderr', { stdin: 'event' })).stderr, 'event');
  });

  it('lets SessionStart write the environment file, and Bash only read it', async () => {
    world.personal(hooksFile('SessionStart', 'echo export A=set >>"$CLAUDE_ENV_FILE"'));
    assert.match(await sayInChat('echo "A is $A"; echo >>"$HOOKLINE_ENV_FILE"'), /A is set.*Read-only/s);
  });

  it('can read the transcript', async () => {
    const session = await world.session(READ_ONLY);
    await session.fire({ hook_event_name: 'UserPromptSubmit', prompt: 'hello' });
    assert.match((await run(`cat ${session.transcript.path}`)).stdout, /"hello"/);
  });

  it('names a missing program', async () => {
    const { end, stderr } = await run('', { launch: { program: 'no-such-program', args: [] } });
    assert.equal(end, 'could-not-run');
    assert.match(stderr, /^The program no-such-program was not found/);
  });

  for (const ending of ['timed-out', 'cancelled']) {
    it(`leaves no process when a job is ${ending}`, async () => {
      const word = randomUUID();
      const cancel = new AbortController();
      const result = run(`setsid env -i bash -c 'trap "" TERM; exec -a ${word} sleep 60' & wait`, {
        signal: cancel.signal,
        ...(ending === 'timed-out' && { timeoutMs: 500 }),
      });
      if (ending === 'cancelled') await eventually(() => isAnyRunning(word)).finally(() => cancel.abort());
      assert.deepEqual([(await result).end, isAnyRunning(word)], [ending, false]);
    });
  }
});
