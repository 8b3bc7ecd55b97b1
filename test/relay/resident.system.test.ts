import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { statePath } from '../../src/hooks/places';
import { connectedWorld } from '../support/connected';
import { processesWithHome } from '../support/processes';
import { eventually, scratchDir } from '../support/scratch';
import { standInAgent } from '../support/standInAgent';
import { bash, hooksFile, isRunning, waitFor } from '../support/world';

const OWN = '.hookline/hooks.json';
/** Refuses with its parent's id, which tells who ran it, and the call's own words. */
const ECHO = 'echo "$PPID $(jq -r .tool_input.command)$EXTRA" >&2; exit 2';
const reasonOf = (answer) => answer.hookSpecificOutput?.permissionDecisionReason;
const isWaitingShell = ({ command }) => command.includes('BASH_EXECUTION_STRING');

for (const shell of ['sh', 'bash']) {
  describe(`a resident, called from ${shell}`, () => {
    const agents = [];
    afterEach(() => Promise.all(agents.splice(0).map((agent) => agent.end())));

    async function started(...hooks) {
      const world = await connectedWorld('claude');
      world.write(OWN, hooksFile('PreToolUse', ...hooks));
      await world.trust();
      const agent = standInAgent(world, shell);
      agents.push(agent);
      return { world, agent, pid: await agent.resident() };
    }

    it("carries any text, gives hooks each call's variables, and is its user's alone", async () => {
      const { agent, pid } = await started(ECHO);
      for (const text of ['a  b', 'é😀\x7f \\n %s $(x) *', `x${'é'.repeat(9000)}`])
        assert.equal(reasonOf(await agent.call(bash(text))), `${pid} ${text}`);
      assert.equal(reasonOf(await agent.call(bash('a'), { EXTRA: 'é' })), `${pid} aé`);
      assert.equal(reasonOf(await agent.call(bash('a'))), `${pid} a`);
      assert.equal(statSync(agent.folder).mode & 0o077, 0);
    });

    it('carries odd characters both ways, in any locale and wherever the launcher cuts the event', async () => {
      const { agent, pid } = await started(ECHO);
      const odd = 'āĂăĄąĆćĈ\x7f\\😀家\u2028\ufffd';
      for (const LC_ALL of ['C', 'C.UTF-8'])
        for (let shift = 0; shift < 16; shift++) {
          const text = `${'x'.repeat(shift * 2)}${odd.repeat(shift % 2 ? 300 : 1)}x`;
          assert.equal(reasonOf(await agent.call(bash(text), { LC_ALL })), `${pid} ${text}`);
        }
    });

    it("takes the launcher's folder for an event that names none, or a relative one", async () => {
      const { agent, pid } = await started(ECHO);
      for (const cwd of [undefined, '', '.'])
        assert.equal(reasonOf(await agent.call({ ...bash(), cwd, session_id: `in ${cwd}` })), `${pid} ls`);
    });

    it('gives a hook no variable that its call lacks, though a shell that has it is waiting', async () => {
      const world = await connectedWorld('claude');
      world.personal(hooksFile('PreToolUse', ECHO));
      const agent = standInAgent(world, shell);
      agents.push(agent);
      await agent.call(bash(), { EXTRA: '!' });
      await eventually(() => existsSync(`${agent.folder}/alive`));
      const pid = await agent.resident();
      for (const EXTRA of ['!', undefined, '!']) {
        assert.equal(reasonOf(await agent.call(bash(), EXTRA && { EXTRA })), `${pid} ls${EXTRA ?? ''}`);
        await eventually(() => processesWithHome(world.home).some(isWaitingShell));
      }
    });

    it("goes by the home folder that a call's variables name", async () => {
      const { world, agent } = await started('true');
      const HOME = scratchDir('other home');
      world.personal({ permissions: { deny: ['Read(~/keys)'] } });
      const reading = { ...bash(), tool_name: 'Read', tool_input: { file_path: path.join(HOME, 'keys') } };
      assert.match(reasonOf(await agent.call(reading, { HOME })) ?? '', /Read\(~\/keys\)/);
    });

    it('reads settings from a folder that is named by a relative path', async () => {
      const world = await connectedWorld('claude');
      world.personal(hooksFile('PreToolUse', 'true'));
      world.write('config/settings.json', '{');
      const agent = standInAgent({ ...world, env: { ...world.env, CLAUDE_CONFIG_DIR: 'config' } }, shell);
      agents.push(agent);
      await agent.resident();
      const { systemMessage } = await agent.call({ ...bash(), session_id: 'new' });
      assert.match(systemMessage ?? '', /config\/settings.json.*not valid/);
    });

    it('runs a slow hook once, though the shell has an idle limit', async () => {
      const { world, agent, pid } = await started(`echo >> runs; sleep 1.5; ${ECHO}`);
      assert.equal(reasonOf(await agent.call(bash(), { TMOUT: '1' })), `${pid} ls`);
      assert.equal(world.read('runs'), '\n');
    });

    it("keeps off its successor's lines while it finishes its own calls", async () => {
      const { world, agent, pid } = await started(
        { if: 'Bash(first)', command: `touch first; ${waitFor('end-first')}` },
        { if: 'Bash(last)', command: `touch last; ${waitFor('end-last')}` },
        ECHO,
      );
      const first = agent.call(bash('first'));
      await eventually(() => world.read('first') !== undefined);
      const last = agent.call(bash('last'));
      await eventually(() => world.read('last') !== undefined);
      appendFileSync(statePath(world.places, 'relay', 'cli.js'), '\n');
      const successor = await eventually(async () => {
        const server = Number.parseInt(reasonOf(await agent.call()));
        return server !== pid && agent.residents().includes(server) && server;
      });

      world.write('end-first', '');
      assert.equal(reasonOf(await first), `${pid} first`);
      for (let round = 0; round < 20; round++) assert.equal(reasonOf(await agent.call()), `${successor} ls`);
      world.write('end-last', '');
      assert.equal(reasonOf(await last), `${pid} last`);
    });

    it('gives way when an update of the editor takes its runtime away', async () => {
      const world = await connectedWorld('claude');
      const { runtime } = world.installation;
      rmSync(runtime);
      copyFileSync(process.execPath, runtime);
      world.personal(hooksFile('PreToolUse', { command: 'touch ran', async: true }));
      const agent = standInAgent(world, shell);
      agents.push(agent);
      await agent.resident();
      rmSync(runtime);
      assert.equal((await agent.call()).systemMessage, undefined);
      await eventually(() => world.read('ran') !== undefined);
    });

    it('gives each of 50 calls at once its own answer, again and again', async () => {
      const { agent } = await started(ECHO);
      for (const round of [1, 2]) {
        const names = Array.from({ length: 50 }, (_, index) => `call-${round}-${index}`);
        const answers = await Promise.all(names.map((name) => agent.call(bash(name))));
        assert.deepEqual(
          answers.map((answer) => reasonOf(answer).split(' ')[1]),
          names,
        );
      }
      assert.equal(agent.residents().length, 1);
    }).timeout(90_000);

    it('checks an event of nearly 32 MiB, and asks about a larger one', async () => {
      const { agent, pid } = await started('echo "$PPID $(wc -c)" >&2; exit 2');
      const writing = (size) => ({
        ...bash(),
        tool_name: 'Write',
        tool_input: { file_path: 'a', content: 'x'.repeat(size) },
      });
      assert.match(reasonOf(await agent.call(writing(2 ** 25 - 1000))), new RegExp(`^${pid} 3355\\d{4}$`));
      assert.match(reasonOf(await agent.call(writing(2 ** 25))), /larger than 32 MiB/);
    });

    it('is killed before, during and after calls, and each is still checked', async () => {
      const { world, agent } = await started(`sleep 0.02; ${ECHO}`);
      for (const delay of fc.sample(fc.integer({ min: -5, max: 50 }), { seed: 14, numRuns: 12 })) {
        const pid = await agent.resident();
        if (delay < 0) process.kill(pid, 'SIGKILL');
        const answer = agent.call(bash(`after ${delay}`));
        if (delay >= 0) await sleep(delay).then(() => process.kill(pid, 'SIGKILL'));
        assert.match(reasonOf(await answer), new RegExp(`^\\d+ after ${delay}$`));
        await eventually(() => !isRunning(pid));
      }
      await agent.end();
      await eventually(() => processesWithHome(world.home).length === 0, 'no process to be left', 5000);
    });

    it('ends the hook of a launcher that is killed, and goes on serving', async () => {
      const { world, agent, pid } = await started(
        { if: 'Bash(stuck)', command: `echo $$ > pid; ${waitFor('never')}` },
        ECHO,
      );
      for (let round = 0; round < 20; round++) {
        rmSync(path.join(world.folder, 'pid'), { force: true });
        const call = agent.start(bash('stuck'));
        const hook = Number(await eventually(() => call.pid && world.read('pid')));
        process.kill(call.pid, 'SIGKILL');
        await eventually(() => !isRunning(hook));
      }
      assert.equal(reasonOf(await agent.call(bash('a'))), `${pid} a`);
    });

    it('obeys an edit and a revocation at the next call, and gives way to an update', async () => {
      const { world, agent, pid } = await started(ECHO);
      world.write(OWN, hooksFile('PreToolUse', `: ; ${ECHO}`));
      assert.match(reasonOf(await agent.call()), /changed since you trusted them/);
      await world.trust();
      assert.equal(reasonOf(await agent.call()), `${pid} ls`);

      appendFileSync(statePath(world.places, 'relay', 'cli.js'), '\n');
      assert.match(reasonOf(await agent.call()), new RegExp(`^(?!${pid} )\\d+ ls$`));
      await eventually(() => !isRunning(pid));
      const successor = await agent.resident();
      assert.equal(reasonOf(await agent.call()), `${successor} ls`);
      await world.approvals.revoke(world.group().key);
      assert.equal(reasonOf(await agent.call()), undefined);
    });

    it("does not serve another process that has come by its agent's id", async () => {
      const { world, agent, pid } = await started(ECHO);
      const other = standInAgent(world, shell);
      agents.push(other);
      symlinkSync(agent.folder, other.folder);
      assert.match(reasonOf(await other.call()), new RegExp(`^(?!${pid} )\\d+ ls$`));
    });

    it('is not needed in a home that cannot be written', async () => {
      const world = await connectedWorld('claude');
      world.personal(hooksFile('PreToolUse', ECHO));
      const [{ hooks }] = JSON.parse(readFileSync(world.connection.file, 'utf8')).hooks.PreToolUse;
      const sandbox = ['--dev-bind', '/', '/', '--ro-bind', world.home, world.home];
      const input = JSON.stringify({ ...bash(), cwd: world.folder, session_id: 's' });
      const printed = execFileSync('bwrap', [...sandbox, shell, '-c', hooks[0].command], {
        input,
        env: world.env,
        stdio: 'pipe',
      });
      assert.match(reasonOf(JSON.parse(printed.toString())), /^\d+ ls$/);
    });

    it('ends with its agent, also in the middle of a call that has more hooks to run', async () => {
      const { world, agent } = await started(`touch begun; ${waitFor('never')}`, waitFor('never'));
      agent.start();
      await eventually(() => world.read('begun') !== undefined);
      await agent.end();
      await eventually(() => processesWithHome(world.home).length === 0, 'no process to be left', 5000);
      assert.equal(existsSync(agent.folder), false);
    });
  });
}
