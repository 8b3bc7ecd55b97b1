// Tells the model the branch and what has changed. Outside a repository it says nothing.
const { spawnSync } = require('node:child_process');

const { status, stdout } = spawnSync('git', ['status', '--short', '--branch'], {
  encoding: 'utf8',
  maxBuffer: Infinity,
});
if (status === 0) console.log(['Git status:', ...stdout.split('\n', 30)].join('\n'));
