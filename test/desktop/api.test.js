const assert = require('node:assert/strict');
const { mkdirSync, mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { homedir } = require('node:os');
const path = require('node:path');
const vscode = require('vscode');

const personalHooks = path.join(process.env.HOOKLINE_HOME, 'hooks.json');
// Reads the same in bash and PowerShell.
const GUARD = 'echo "not today"; exit 2';

function writeGuard(file) {
  const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: GUARD }] }] };
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ hooks }));
}

describe('Hookline in desktop VS Code', () => {
  const extension = vscode.extensions.getExtension('hookline.hookline');
  let folder;

  async function fireBashCall() {
    const session = await extension.exports.startSession({ agent: '@test', folder });
    try {
      const call = { tool_name: 'Bash', tool_input: { command: 'ls' } };
      return await session.fire({ hook_event_name: 'PreToolUse', ...call });
    } finally {
      await session.end();
    }
  }

  before(() => extension.activate());
  beforeEach(() => {
    folder = mkdtempSync(path.join(homedir(), 'project-'));
    rmSync(personalHooks, { force: true });
  });

  it('activates and exports version 1 of its API', () => {
    assert.equal(extension.isActive, true);
    assert.equal(extension.exports.version, 1);
  });

  it('lets a personal hook block a tool call', async () => {
    writeGuard(personalHooks);
    const { decision, reason } = await fireBashCall();
    assert.equal(decision, 'block');
    assert.match(reason, /not today/);
  });

  it("withholds an untrusted folder's hook", async () => {
    writeGuard(path.join(folder, '.claude', 'settings.json'));
    const { decision, runs, withheld } = await fireBashCall();
    assert.equal(decision, 'proceed');
    assert.deepEqual(runs, []);
    assert.deepEqual(
      withheld.map(({ command, reason }) => ({ command, reason })),
      [{ command: GUARD, reason: 'untrusted' }],
    );
  });
});
