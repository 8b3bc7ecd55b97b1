import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { hookChanges } from '../../src/status/changes';
import { processesWithHome } from '../support/processes';
import { program } from '../support/program';
import { eventually, write } from '../support/scratch';
import { storedWorld, treeOf } from '../support/storedWorld';
import { bash, createWorld, hooksFile, memorySlot } from '../support/world';

const seed = Number(process.env.HOOKLINE_SEED ?? 1);
const delays = (numRuns: number, max: number) => fc.sample(fc.noBias(fc.nat(max)), { seed, numRuns });
const noProcessLeft = ({ home }) => eventually(() => processesWithHome(home).length === 0, 'no process left');
const scrapsIn = (dir: string) => treeOf(dir).filter((name) => /\.(tmp|lock|part)$/.test(name));
const STUBBORN = "trap '' TERM; (setsid sleep 60 &); sleep 60 & wait";

describe('a killed host', () => {
  async function killAtWork(delayMs: number) {
    const first = storedWorld();
    first.personal({
      hooks: { ...hooksFile('PreToolUse', 'true').hooks, ...hooksFile('Stop', STUBBORN).hooks },
    });
    const texts = ['a', 'b'].map((name) =>
      JSON.stringify(hooksFile('PreToolUse', `touch untrusted # ${name}`)),
    );
    for (const text of texts) await first.files.write(first.own, 'settings', () => Buffer.from(text));
    await first.trust();
    await first.approvals.revoke(first.group().key);

    const host = spawn(process.execPath, [program('busyHost'), first.home, first.folder, 'hook'], {
      env: first.env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const closed = once(host, 'close');
    let steps = '';
    host.stdout.on('data', (text) => (steps += text));
    try {
      await eventually(() => ['decided', 'restored', 'fired'].every((step) => steps.includes(step)));
      await sleep(delayMs);
    } finally {
      host.kill('SIGKILL');
    }
    assert.deepEqual(await closed, [null, 'SIGKILL']);
    await noProcessLeft(first);

    const next = storedWorld(first.home, first.folder);
    const { fault, records } = next.ledger.current();
    assert.equal(fault, undefined);
    for (const [, number] of steps.matchAll(/decided (\d+)/g))
      assert.equal(records.switches[`hook-${number}`]?.value, false);
    assert.ok(texts.includes(readFileSync(next.own.path, 'utf8')));

    const [kept] = await Promise.all([next.kept(), next.approvals.setRunHooks(true)]);
    assert.deepEqual([...new Set(kept)].sort(), texts);
    await next.files.write(next.own, 'settings', (before) => Buffer.from(`${before}\n`));
    assert.equal((await next.fire()).runs.length, 1);
    await next.dispose();
    assert.deepEqual(treeOf(next.folder), ['.hookline', '.hookline/hooks.json']);
    assert.deepEqual(scrapsIn(next.home), []);
  }

  // Side by side, so that they wait together for the locks that were left to expire.
  it('loses nothing it stored, leaves no process or scrap, and does not hold up the next', async () => {
    await Promise.all([...delays(5, 150).map(killAtWork), outliveLockFromTheFuture()]);
  }).timeout(90_000);

  async function outliveLockFromTheFuture() {
    const world = createWorld();
    const lock = `${world.ledger.file}.lock`;
    const tomorrow = new Date(Date.now() + 86_400_000);
    mkdirSync(lock, { recursive: true });
    utimesSync(lock, tomorrow, tomorrow);
    await world.approvals.setRunHooks(false);
    assert.equal(world.ledger.current().runHooks, false);
  }

  it("has its half-written file swept from the project, but not a living writer's or a backup", async () => {
    const world = storedWorld();
    const [dead, living] = [spawnSync('true').pid, process.pid].map(
      (pid) => `.hookline-${pid}-${randomUUID()}.tmp`,
    );
    const spared = [living, 'hooks.json', 'hooks.json.20270101'];
    for (const name of [dead, ...spared]) world.write(`.hookline/${name}`, '{}');
    await world.versions.list(world.own.path);
    assert.deepEqual(treeOf(path.dirname(world.own.path)), spared);
  });
});

describe('a killed helper', () => {
  it('never lets a step past a guard that must run, and leaves no process', async () => {
    const world = createWorld();
    world.personal(
      hooksFile('PreToolUse', 'true', { command: 'grep -q hang && sleep 60; exit 2', onFailure: 'block' }),
    );
    world.project(hooksFile('PreToolUse', 'touch untrusted'));
    for (const delayMs of delays(12, 25)) {
      assert.equal((await world.fire()).runs.at(-1).result, 'blocked');
      const helper = processesWithHome(world.home).find(({ command }) => command.includes('helper.js'));
      const chats = [world.fire(bash('hang')), world.fire(bash('hang')), world.fire()];
      await sleep(delayMs);
      process.kill(helper.pid, 'SIGKILL');
      // A guard that was still queued starts in the next helper, and would hang there.
      const stopping = setInterval(() => void world.runner.dispose(), 100);
      const outcomes = await Promise.all(chats).finally(() => clearInterval(stopping));
      for (const { decision } of outcomes) assert.match(decision, /block|halt/);
      await world.dispose();
      await noProcessLeft(world);
    }
    assert.equal(world.read('untrusted'), undefined);
  });
});

describe('a window that closes', () => {
  it('does not pass the step whose guard it ends', async () => {
    const world = createWorld();
    world.personal(hooksFile('PreToolUse', ': > started; sleep 60'));
    const outcome = world.fire();
    await eventually(() => world.read('started') !== undefined);
    await world.engine.shutDown(100);
    assert.equal((await outcome).decision, 'halt');
  });
});

describe('eight chats in two windows', () => {
  it('each get their own answers, while decisions and writes from both are all kept', async () => {
    const first = storedWorld();
    const windows = [first, storedWorld(first.home, first.folder)];
    first.personal(hooksFile('PreToolUse', 'cat >&2; exit 2'));
    first.project(hooksFile('PreToolUse', 'touch untrusted'));
    const chats = delays(8, 30).map(async (delayMs, chat) => {
      const world = windows[chat % 2];
      const session = await world.session();
      for (let step = 0; step < 4; step++) {
        await sleep(delayMs);
        const key = `chat ${chat} step ${step}`;
        const [{ reason }] = await Promise.all([
          session.fire(bash(key)),
          world.store.decide({ switches: { [key]: false } }),
          world.files.write(world.own, 'chat', (before) => Buffer.from(`${before ?? ''}// ${key}\n`)),
        ]);
        const { session_id, tool_input } = JSON.parse(reason);
        assert.deepEqual([session_id, tool_input.command], [session.id, key]);
      }
      await session.end();
    });
    await Promise.all(chats);
    await Promise.all(windows.map((world) => world.dispose()));

    assert.equal(Object.keys(first.ledger.read().records.switches).length, 32);
    assert.equal(first.read('.hookline/hooks.json').match(/step/g).length, 32);
    assert.equal(first.read('untrusted'), undefined);
    assert.deepEqual(scrapsIn(first.home), []);
    await noProcessLeft(first);
  });
});

describe('spoilt state', () => {
  it('trusts nothing and is left as it is, wherever the ledger is cut off', async () => {
    const world = createWorld();
    world.project(hooksFile('PreToolUse', 'touch untrusted'));
    await world.trust();
    const whole = readFileSync(world.ledger.file, 'utf8').trimEnd();
    for (const length of delays(25, whole.length - 1)) {
      write(path.dirname(world.ledger.file), path.basename(world.ledger.file), whole.slice(0, length));
      const next = createWorld({ ...world, env: {}, profile: memorySlot(world.profile.get()) });
      const { decision, runs } = await next.fire();
      await next.dispose();
      assert.deepEqual([decision, runs], ['ask', []]);
      assert.equal(readFileSync(world.ledger.file, 'utf8'), whole.slice(0, length));
    }
  });

  it('still shows what changed when the approved text is damaged, and repairs it', async () => {
    const world = createWorld();
    const approve = () => (world.project(hooksFile('PreToolUse', ': old')), world.trust());
    await approve();
    const { listing } = world.store.current().grant(world.group().key).value;
    write(world.approvals.blobs.folder, listing, '[{"fi');
    world.project(hooksFile('PreToolUse', ': new'));
    const [{ lines }] = await hookChanges(world.review(), world.store.current(), world.approvals.blobs);
    assert.match(lines.map(({ kind, text }) => `${kind} ${text}`).join(), /removed[^]*: old,added[^]*: new/);

    await world.trust();
    await approve();
    assert.ok(await world.approvals.blobs.get(listing));
  });
});
