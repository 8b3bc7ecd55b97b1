// A Stop gate: exit code 2 sends the model back to work, with stderr as its instructions.
const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');

// The model has been sent back once already. Let it stop rather than loop.
if (JSON.parse(readFileSync(0, 'utf8')).stop_hook_active) process.exit(0);

const check = spawnSync(process.execPath, ['check.js'], {
  cwd: process.env.CLAUDE_PROJECT_DIR,
  encoding: 'utf8',
});
if (check.status !== 0) {
  console.error(`The check fails. Fix this before you finish: ${check.stderr.trim()}`);
  process.exitCode = 2;
}
