// Sends the model back once if `npm test` fails.
const { spawnSync } = require('node:child_process');

if (JSON.parse(require('node:fs').readFileSync(0, 'utf8')).stop_hook_active) process.exit(0);
// On Windows npm is a .cmd file, which only a shell can start.
const { status, stdout, stderr } = spawnSync('npm test', {
  shell: true,
  encoding: 'utf8',
  maxBuffer: Infinity,
});
if (status !== 0) {
  console.error(`The tests fail:\n${(stdout + stderr).slice(-4000)}`);
  process.exit(2);
}
