import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createWorld, hooksFile } from '../support/world';
import { entryOf } from '../../src/hooks/describe';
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
    'git clone https://%@example.test/a',
    'redis-cli -h a -a %',
    'DBPASS=% send',
    'send user=me pass=%',
    'PASS=% send',
    `PASS='a;%' send`,
    'send --pass %',
    'send "pwd: %"',
    `send '{"pass": "%"}'`,
    'ENCRYPTIONKEY=% send',
    'send --api-key=%',
    'mysql -u me -p%',
    'sshpass -p % ssh x',
    `send '{"secret": "%"}'`,
    `node -e "f({token: '%'})"`,
    'DB_PASSWORD=Pa$% send',
    `DB_PASSWORD='a;(b)&%' send`,
    'psql postgres://u:pa$%@h',
    'psql postgres://u:a@%@h/db',
    'psql postgres://u:a/%@h/db',
    'SECRET_KEY_BASE=% send',
    'API_KEY_PROD=% send',
    `send 'Server=h;Pwd=%;Uid=me'`,
    `send '{"auth": "%"}'`,
    `send '{"clientSecretProd":"%"}'`,
    `send '{"Authorization": "Basic %"}'`,
    'send -H "Authorization: SSWS %"',
    `send 'password  = "%"'`,
    `send "'password' => '%'"`,
  ];
  it('sees through colours, and keeps them where there is no secret', () => {
    for (const text of [`\x1b[31mAPI_KEY\x1b[0m=${SECRET}`, `\x1b[1mghp_${SECRET}`])
      for (const form of [text, JSON.stringify(text)])
        assert.doesNotMatch(redactOutput(form), new RegExp(SECRET));
    assert.equal(redactOutput('\x1b[1mok'), '\x1b[1mok');
  });

  for (const holder of holders) {
    it(`hides the secret in ${holder}`, () => {
      for (const redact of [redactCommand, redactOutput])
        assert.doesNotMatch(redact(holder.replace('%', SECRET)), new RegExp(SECRET));
      const escaped = JSON.stringify(`first\n${holder.replace('%', SECRET)}\nlast`);
      for (const text of [escaped, JSON.stringify(escaped)]) {
        assert.doesNotMatch(redactOutput(text), new RegExp(SECRET));
        assert.match(redactOutput(text), /first.*last/);
      }
    });
  }

  for (const [text, shown] of [
    ['DB_PASSWORD=Pa$x', 'DB_PASSWORD=[redacted]'],
    ['DB_PASSWORD=a;b(c)&d next', 'DB_PASSWORD=[redacted] next'],
    ['postgres://u:pa$x@h', 'postgres://u:[redacted]@h'],
    ['{"Authorization": "Basic x"}', '{"Authorization": "[redacted]"}'],
    ['password  = "x"', 'password  = "[redacted]"'],
    ['password: swordfish\nuser: me', 'password: [redacted]\nuser: me'],
    ['password: |\n  swordfish', 'password: |\n  [redacted]'],
    ['{"token": "cut in the mid', '{"token": "[redacted]'],
    ['/x?token=abc&page=2', '/x?token=[redacted]&page=2'],
    ['user=me pass=x', 'user=me pass=[redacted]'],
    ['pass=12345678', 'pass=[redacted]'],
    ['pass=3x!', 'pass=[redacted]'],
    ['pwd: x', 'pwd: [redacted]'],
    ['Server=h;Pwd=123;Uid=me', 'Server=h;Pwd=[redacted];Uid=me'],
    ['Cookie: a=b; sid=c', 'Cookie: a=[redacted]'],
    ['<password>x</password>', '<password>[redacted]</password>'],
  ]) {
    it(`shows ${JSON.stringify(text)} without its secret, and only once`, () =>
      assert.deepEqual([redactOutput(text), redactOutput(shown)], [shown, shown]));
  }

  const body = `${`${SECRET}+/`.repeat(3).slice(0, 64)}\n`.repeat(4);
  for (const [label, headers] of [
    ['PRIVATE KEY', ''],
    ['RSA PRIVATE KEY', 'Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n'],
    ['PGP PRIVATE KEY BLOCK', 'Version: GnuPG v2\n\n'],
  ]) {
    it(`hides a ${label}, whole, escaped or cut`, () => {
      const key = `-----BEGIN ${label}-----\n${headers}${body}-----END ${label}-----\n`;
      for (const text of [key, JSON.stringify({ private_key: key }), JSON.stringify(JSON.stringify(key))]) {
        const inside = text.indexOf(SECRET) + 30;
        for (const piece of [text, text.slice(0, inside), text.slice(inside + 130)])
          assert.doesNotMatch(redactOutput(piece), /Zq8v|7nB3/);
      }
      assert.doesNotMatch(redactOutput(body), /Zq8v/);
      assert.doesNotMatch(redactCommand(`send '${key}'`), /Zq8v/);
    });
  }

  for (const text of [
    'token expired',
    '--token is required',
    "Unexpected token: 'else'",
    'password: required',
    'key: value\nprimary_key: id\nmax_tokens: 4096\ntoken_url: https://x/y',
    'TokenExpiredError: jwt expired\n    at getToken (/app/token.js:12:5)',
    '  File "auth.py", line 3\n    token = fetch_token(user)\nKeyError: \'token\'',
    'Invalid token: signature has expired',
    'Authorization: missing header',
    '{"token": null, "credentials": {"user": "me"}, "password": ""}',
    'http://localhost:4873/@scope/name',
    'API_TOKEN=$API_TOKEN',
    'PWD=/home/me/app\nOLDPWD=/home/me\npwd: ~/app\nPWD=C:\\app\npwd=.',
    '{"pwd": "/app", "pass": 12, "fail": 0}',
    'pass=3 fail=0\npass: 3/4, first pass: 12ms\npass=100%\npass: true',
    '--- PASS: TestLogin (0.00s)\nbypass=cache',
    'pwd: error retrieving current directory',
    `${'0a'.repeat(32)}\n`.repeat(3),
  ])
    it(`leaves ${JSON.stringify(text)} readable`, () => assert.equal(redactOutput(text), text));

  for (const command of ['PASS=0; PASS=$((PASS+1))', `PWD='/a b' make`, 'pwd=$(pwd)'])
    it(`finds no secret in ${command}`, () => assert.equal(redactCommand(command), command));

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
    `TOKEN='a;reboot'; eval "$TOKEN"`,
    `echo 'token=';reboot now;echo ''`,
    'psql postgres://u:$(reboot)@h',
    '# -----BEGIN PRIVATE KEY-----\n\\reboot now',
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
    'token={',
    'token=)',
    '\\',
    '\\n',
    'aB',
    'Cookie: a=',
    '<token>',
    '-----BEGIN PRIVATE KEY-----',
    'a -----END PRIVATE KEY-----',
  ]) {
    it(`gets through a megabyte of "${unit}"`, () => {
      const text = `${unit.repeat(2 ** 20 / unit.length)}\nsend ghp_${SECRET}`;
      for (const redact of [redactCommand, redactOutput]) assert.ok(!redact(text).includes(SECRET));
    });
  }
});

describe('stored trust', () => {
  it('lists a matcher without its secret', () => {
    const world = createWorld();
    world.project(hooksFile('PreToolUse', { matcher: `Bash(send --token ${SECRET} *)`, command: 'true' }));
    assert.match(entryOf(world.hooks()[0].hook, 'redacted'), /--token \[redacted\]/);
  });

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
