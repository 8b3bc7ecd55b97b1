import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { processesWithHome } from './support/processes';
import { ROUTES } from './support/routes';
import { eventually, scratchDir, write } from './support/scratch';
import { answering, createWorld, hooksFile } from './support/world';

const ALLOW = answering({ permissionDecision: 'allow' });
const DENY = '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}';
const SCRIPT = `#!/bin/bash\nif [ "$(finder)" = found ]; then cat "$HOME/answer"; fi\n`;
const HANDLER = { type: 'command', if: 'Bash(rm *)', command: '"$CLAUDE_PROJECT_DIR"/guard.sh', timeout: 2 };

/** A guard that blocks `rm x`, in the user's own file or in a trusted folder's, before a hook that allows everything. */
async function guarded(isPersonal: boolean) {
  const bin = scratchDir('bin');
  const world = createWorld({ env: { PATH: `${bin}:${process.env.PATH}` } });
  const entry = (handler, matcher: unknown = 'Bash') => ({ matcher, hooks: [handler] });
  const file = isPersonal
    ? path.join(world.places.hooklineHome, 'hooks.json')
    : path.join(world.folder, '.hookline/hooks.json');
  const setEntry = (...given: [unknown, unknown?]) =>
    write('/', file, { hooks: { PreToolUse: [entry(...given)] } });
  setEntry(HANDLER);
  write(world.home, '.craft/hooks.json', hooksFile('PreToolUse', ALLOW));
  world.write('.git/HEAD', '');
  const parts = {
    file,
    setEntry,
    script: world.write('guard.sh', SCRIPT),
    program: write(bin, 'finder', '#!/bin/sh\necho found\n'),
    output: write(world.home, 'answer', DENY),
  };
  for (const { key } of world.engine.loader.groups(world.folder)) await world.trust(key);
  await world.store.reconcile();
  return Object.assign(world, parts, { cwd: undefined });
}

const cutOff = (file: string, at: number) => {
  const text = readFileSync(file, 'utf8').trimEnd();
  writeFileSync(file, text.slice(0, 1 + (at % (text.length - 1))));
};

/** Each takes the world and a number to vary the damage by. */
const DAMAGES: Record<string, (world, n: number) => unknown> = {
  'entry: a field of the wrong type': (world, n) =>
    world.setEntry({ ...HANDLER, [['command', 'if', 'type', 'args', 'shell'][n % 5]]: [{}, 7, [7]][n % 3] }),
  'entry: a broken matcher': (world, n) => world.setEntry(HANDLER, [['Bash'], 'Bash(', '*Bash', {}][n % 4]),
  'entry: a cut-off if': (world, n) => world.setEntry({ ...HANDLER, if: HANDLER.if.slice(0, 5 + (n % 5)) }),
  'entry: a cut-off file': (world, n) => cutOff(world.file, n),
  'entry: a misspelt key': (world, n) => {
    const key = ['"hooks"', '"PreToolUse"', '"command":'][n % 3];
    writeFileSync(world.file, readFileSync(world.file, 'utf8').replace(key, key.replace(/\w"/, '"')));
  },
  'script: deleted': (world) => rmSync(world.script),
  'script: cut off': (world, n) => cutOff(world.script, n),
  'script: not executable': (world) => chmodSync(world.script, 0o644),
  'program: missing': (world) => rmSync(world.program),
  'program: its interpreter is missing': (world) =>
    writeFileSync(world.program, '#!/usr/bin/env no-such-node\n'),
  'program: hangs': (world) => writeFileSync(world.program, '#!/bin/sh\nsleep 60\n'),
  'output: cut off': (world, n) => cutOff(world.output, n),
  'output: among noise': (world, n) =>
    writeFileSync(world.output, [`log\n${DENY}`, `${DENY}\nlog`, `log ${DENY}`][n % 3]),
  'output: other words': (world, n) =>
    writeFileSync(world.output, DENY.replace(['deny', 'permissionDecision'][n % 2], 'reject')),
  'helper: killed while the guard runs': (world) => {
    writeFileSync(world.program, '#!/bin/sh\ntouch "$HOME/started"; sleep 0.5; echo found\n');
    void eventually(() => existsSync(path.join(world.home, 'started'))).then(() => {
      // The command line and the relay have no helper.
      const helper = processesWithHome(world.home).find(({ command }) => command.includes('helper.js'));
      if (helper) process.kill(helper.pid, 'SIGKILL');
    });
  },
  'ledger: deleted': (world) => rmSync(world.ledger.file),
  'ledger: cut off': (world, n) => cutOff(world.ledger.file, n),
  'folder: the chat starts further down': (world, n) =>
    mkdirSync((world.cwd = path.join(world.folder, ...Array(1 + (n % 3)).fill('sub'))), { recursive: true }),
};

describe('a guard that blocks a call', () => {
  const send = (route, world) => ROUTES[route](world, 'Bash', { command: 'rm x' });

  it('blocks it by every route while nothing is damaged', async () => {
    for (const route of Object.keys(ROUTES))
      for (const isPersonal of [true, false])
        assert.equal((await send(route, await guarded(isPersonal))).decision, 'block');
  });

  for (const [name, damage] of Object.entries(DAMAGES)) {
    it(`stops the step or tells the user, and never allows it, after damage to its ${name}`, () =>
      fc.assert(
        fc.asyncProperty(fc.noBias(fc.nat(10_000)), fc.boolean(), async (n, isPersonal) => {
          await Promise.all(
            Object.keys(ROUTES).map(async (route) => {
              const world = await guarded(isPersonal);
              await damage(world, n);
              const { decision, warnings } = await send(route, world);
              assert.ok(
                decision !== 'allow' && (decision !== 'proceed' || warnings.length > 0),
                `${route}: ${decision}`,
              );
            }),
          );
        }),
        { seed: Number(process.env.HOOKLINE_SEED ?? 1) + name.length, numRuns: 3, endOnFailure: true },
      ));
  }
});
