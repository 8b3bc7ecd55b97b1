import assert from 'node:assert/strict';
import { closeSync, openSync } from 'node:fs';
import path from 'node:path';
import { isAlive } from '../../src/base/files';
import { LocalRunner } from '../../src/process/localRunner';
import { Ledger } from '../../src/trust/ledger';
import { eventually, write } from '../support/scratch';
import { bash, hooksFile } from '../support/world';
import { REFUSE, windowsWorld } from './support';

function holdOpen(file) {
  const reader = openSync(file, 'r');
  setTimeout(() => closeSync(reader), 1000);
}

describe('the ledger on Windows', () => {
  it('is written while a reader holds it open', async () => {
    const world = windowsWorld();
    world.write('.hookline/hooks.json', hooksFile('Stop', REFUSE));
    await world.trust();
    const ledger = new Ledger(world.places);
    const before = JSON.stringify(ledger.read());
    world.write('.hookline/hooks.json', hooksFile('PreToolUse', REFUSE));
    holdOpen(ledger.file);
    await world.trust();
    assert.notEqual(JSON.stringify(ledger.read()), before);
  });
});

describe('a cancelled job on Windows', () => {
  it('has ended while its runner lives on', async () => {
    const world = windowsWorld();
    const args = ['-e', 'fs.writeFileSync("pid", String(process.pid)); setTimeout(() => {}, 60000)'];
    const job = {
      launch: { program: 'node', args },
      cwd: world.folder,
      env: {},
      stdin: '',
      timeoutMs: 60_000,
    };
    const runner = new LocalRunner(world.env);
    void runner.run(job);
    const pid = Number(await eventually(() => world.read('pid')));
    await runner.dispose();
    await eventually(() => !isAlive(pid), 'its end', 3000);
  });
});

describe('deny rules on Windows', () => {
  const read = (file_path) => ({
    hook_event_name: 'PreToolUse',
    tool_name: 'Read',
    tool_input: { file_path },
  });
  // PROJECT is on D: and HOME on C:. Each is without its drive.
  const CASES = [
    ['Read(//**/.env)', read('C:\\other\\.env'), 'block'],
    ['Read(//**/.env)', read('E:/other/.ENV'), 'block'],
    ['Read(//**/.env)', read('C:\\other\\.envoy'), 'proceed'],
    ['Read(//c/keys/**)', read('c:\\Keys\\a'), 'block'],
    ['Read(//c/keys/**)', read('D:\\keys\\a'), 'proceed'],
    ['Read(C:/keys/**)', read('C:\\keys\\a'), 'block'],
    ['Read(C:\\keys\\**)', read('C:\\keys\\a'), 'block'],
    ['Read(C:\\keys\\**)', read('D:\\keys\\a'), 'proceed'],
    ['Read(.\\keys\\*.pem)', read('keys/a.pem'), 'block'],
    ['Read(~\\.ssh\\**)', read('C:\\HOME\\.ssh\\id'), 'block'],
    ['Read(app/\\[id\\]/**)', read('app\\[id]\\page.ts'), 'block'],
    ['Read(./.env)', read('d:\\PROJECT\\.env'), 'block'],
    ['Read(./.env)', read('C:\\PROJECT\\.env'), 'proceed'],
    ['Read(./.env)', read('\\\\?\\D:\\PROJECT\\.env'), 'block'],
    ['Read(./.env)', read('.env::$DATA'), 'block'],
    ['Read(./.env)', bash('cat .env.'), 'block'],
    ['Read(./.env)', bash('type .\\.env'), 'block'],
    ['Read(./.env)', bash('Get-Content "D:\\PROJECT\\.env"'), 'block'],
    ['Read(./.env)', bash('cat "/d/PROJECT/.env"'), 'block'],
    ['Read(~/.ssh/**)', bash('cat ~/.ssh/id'), 'block'],
    ['Read(~/.ssh/**)', bash('cat "$env:USERPROFILE\\.ssh\\id"'), 'block'],
    ['Read(~/.ssh/**)', bash('cd "/c/HOME" && cat .ssh/id'), 'block'],
    ['Bash(rm *)', bash(String.raw`echo 'it'\''s; rm a; it'\''s'`), 'proceed'],
    ['Bash(git push *)', bash('git.exe push origin'), 'block'],
  ] as const;
  for (const [rule, event, decision] of CASES) {
    it(`gives ${decision} for ${rule} and ${Object.values(event.tool_input)}`, async () => {
      const world = windowsWorld();
      write(world.places.claudeHome, 'settings.json', { permissions: { deny: [rule] } });
      const places = { PROJECT: world.folder, HOME: world.places.home };
      const filled = JSON.stringify(event).replace(/PROJECT|HOME/, (name) =>
        places[name].slice(3).replaceAll(path.sep, '/'),
      );
      assert.equal((await world.fire(JSON.parse(filled))).decision, decision);
    });
  }
});
