import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { outputOf } from '../../src/engine/failure';
import { toStoredRun } from '../../src/history/entries';
import type { JobResult } from '../../src/process/runner';
import { FAILURES } from '../support/failures';
import { createWorld, hooksFile } from '../support/world';

describe('a failed run', () => {
  for (const { name, script, mode = 0o755, timeout, cause } of FAILURES)
    it(`names its cause first: ${name}`, async () => {
      const world = createWorld();
      if (script) chmodSync(world.write(name, script), mode);
      world.project(hooksFile('PreToolUse', { command: `./${name}`, timeout }));
      await world.trust();
      const details = [];
      world.engine.ran.on((run) => details.push(toStoredRun(run).detail));
      await world.fire();
      assert.match(details[0].split('\n')[0], cause);
    });
});

describe('the cause in real output', () => {
  const shown = (stderr, stdout = '') => outputOf({ stdout, stderr } as JobResult, true);
  const traceback =
    'Traceback (most recent call last):\n  File "a.py", line 2, in <module>\n    check()\n    ~^^^\n';

  for (const [cause, stderr, stdout] of [
    ['PolicyMissing: no policy', `${traceback}%\n`, 'loading failed rules'],
    ["KeyError: 'warning'", `${traceback}%\n`.replaceAll('\n', '\r\n')],
    ['RuntimeError: config', `${traceback}OSError: first\n\nThe above was the cause:\n\n${traceback}%`],
    ['policy file is empty', '%\n', '0 failed so far'],
    ['Error: warning limit is not set', '%\n    at a.js:1:7\n\nNode.js v20.20.2\n'],
    [
      'no config here',
      'a.js:1\nthrow text\n^\n%\n(Use `node --trace-uncaught ...` to show where the exception was thrown)\n\nNode.js v20.20.2',
    ],
    ['jq: error: syntax error, unexpected $end', '%\n.tool_input | foo(\njq: 1 compile error\n'],
    ['fatal: no remote', '10%\r50%\r%\r\nbye\r\n'],
    ['Error: bad policy', `%\n${'[info] cleaning another part\n'.repeat(900)}`],
  ])
    it(`is ${cause}`, () => {
      const output = stderr.replace(/(?<!\d)%/, () => cause);
      assert.equal(shown(output, stdout).split('\n')[0], cause);
    });

  it('is no part of a key that is too long to search whole', () => {
    const body = 'MIIEowIBAAKCAQEAu1SU1LfVLPHCozMxH2Mo4lgOEePzNm0tRgeLezV6ffAt0gun\n'.repeat(300);
    const key = `-----BEGIN RSA PRIVATE KEY-----\n${body}-----END RSA PRIVATE KEY-----\n`;
    for (const text of [key, key + '[info] done\n'.repeat(900)])
      assert.doesNotMatch(shown(text), /MIIE|0gun/);
  });
});
