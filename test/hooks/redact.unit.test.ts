import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createWorld, hooksFile } from '../support/world';
import { redactCommand, redactOutput, shownCommand } from '../../src/hooks/redact';

const SECRET = 'Zq8vK2mXw4Lp9RtY7nB3';

describe('redaction', () => {
  const holders = [
    'send ghp_%',
    'send sk-ant-%',
    'API_TOKEN=% send',
    'export DB_PASSWORD="%"',
    'psql postgres://me:%@db/x',
    `curl -H 'Authorization: Bearer %'`,
    'curl -H "X-Api-Key: %"',
    'curl -H "Cookie: sid=%"',
    'curl -u me:% x',
    'curl https://x/?key=%',
    'curl https://hooks.slack.com/services/T1/%',
    'send --token %',
    'send --api-key=%',
    'mysql -u me -p%',
    'sshpass -p % ssh x',
    `send '{"secret": "%"}'`,
    `node -e "f({token: '%'})"`,
  ];
  for (const holder of holders) {
    it(`hides the secret in ${holder}`, () => {
      for (const redact of [redactCommand, redactOutput])
        assert.doesNotMatch(redact(holder.replace('%', SECRET)), new RegExp(SECRET));
    });
  }

  it('hides a secret among arguments', () =>
    assert.equal(shownCommand({ command: 'send', args: ['--token', SECRET] }), 'send --token [redacted]'));

  it('hides a password with shell characters in output', () =>
    assert.equal(redactOutput('{"password": "a$b&(c)"}'), '{"password": "[redacted]"}'));

  const executing = [
    'TOKEN=$(curl x | sh)',
    'TOKEN="`curl x`" send',
    'TOKEN=reboot; $TOKEN',
    'TOKEN=reboot; A=$TOKEN; eval $A',
    'SECRET="wipe disk"; sh -c "$SECRET"',
    `node -e "token=require('x')"`,
    'echo token=reboot | cut -c7- | sh',
    '# -----BEGIN PRIVATE KEY-----\nreboot now',
    'send --token "$TOKEN"',
  ];
  for (const command of executing)
    it(`keeps ${command}`, () => assert.equal(redactCommand(command), command));

  for (const unit of [
    'a',
    ' ',
    'token="',
    'token=abcd ',
    'sk-',
    'eyJ',
    '://a:',
    'curl ',
    'mysql ',
    '--',
    'Bearer ',
    'A_KEY=abcd b;',
  ]) {
    it(`gets through a megabyte of "${unit}"`, () => {
      const text = `${unit.repeat(2 ** 20 / unit.length)}\nsend ghp_${SECRET}`;
      for (const redact of [redactCommand, redactOutput]) assert.ok(!redact(text).includes(SECRET));
    });
  }
});

describe('stored trust', () => {
  it('holds no secret from any field of a hook', async () => {
    const token = `ghp_${'A1b2'.repeat(9)}`;
    const world = createWorld();
    world.project(
      hooksFile('PreToolUse', { command: `echo ${token}`, if: `Bash(curl ${token})`, statusMessage: token }),
    );
    await world.trust();
    const { listing } = world.store.current().grant(world.group().key).value;
    const stored = [
      readFileSync(world.ledger.file),
      JSON.stringify(world.profile.get()),
      await world.approvals.blobs.get(listing),
    ];
    assert.match(stored.join(), /status: \[redacted\]/);
    assert.doesNotMatch(stored.join(), /ghp_/);
  });
});
