import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { createWorld, hooksFile } from '../support/world';

const BODIES = {
  sh: (word) => `#!/bin/sh\nprintf ${word} >> "$CLAUDE_PROJECT_DIR/ran"\n`,
  js: (word) => `require('fs').appendFileSync(process.env.CLAUDE_PROJECT_DIR + '/ran', '${word}');`,
  mjs: (word) => `import fs from 'fs'; fs.appendFileSync('ran', '${word}');`,
  py: (word) => `import os\nopen(os.environ['CLAUDE_PROJECT_DIR'] + '/ran', 'a').write('${word}')\n`,
};
const scripts = (given) => ({ 'package.json': { scripts: given } });
const PASS_ON = '#!/bin/sh\nexec "$@"\n';
/** Launchers that need a download stand in as programs that run the rest of their line. */
const STAND_INS = {
  'bin/cross-env': '#!/bin/sh\nexec env "$@"\n',
  'bin/uv': '#!/bin/sh\nshift 3; exec python3 "$@"\n',
  'bin/anything': PASS_ON,
};

/** A command, the file that is changed after trust, and the other files. */
const FORMS: [string, string, object?][] = [
  ['cross-env A=1 node h/g.js', 'h/g.js'],
  ['flock L ./h/g.sh', 'h/g.sh'],
  ['anything node h/g.js', 'h/g.js'],
  ['anything h/g', 'h/g'],
  ['anything sh -c "node h/g.js"', 'h/g.js'],
  ['node --require=./h/g.js -e 0', 'h/g.js'],
  ['NODE_OPTIONS="--require ./h/g.js" node -e 0', 'h/g.js'],
  [`node -e "require('./h/g.js')"`, 'h/g.js'],
  [`node -e "require(process.env.CLAUDE_PROJECT_DIR + '/h/g')"`, 'h/g.js'],
  [`node -e "const p=require('path');require(p.join(process.cwd(),'h','g.js'))"`, 'h/g.js'],
  ['node -e "$(cat h/g.js)"', 'h/g.js'],
  ['node --title t g.js', 'g.js'],
  ['node h', 'h/index.js'],
  ['npx -c "node h/g.js"', 'h/g.js', scripts({})],
  ['uv run -w requests h/g.py', 'h/g.py'],
  ['eval "$(cat h/g.sh)"', 'h/g.sh'],
  ['eval "$(<h/g.sh)"', 'h/g.sh'],
  ['source <(cat h/g.sh)', 'h/g.sh'],
  ['sh <<E\n. h/g.sh\nE', 'h/g.sh'],
  ['./run.sh h/g.py', 'h/g.py', { 'run.sh': '#!/bin/sh\npython3 "$1"' }],
  ['for f in h/*.sh; do sh "$f"; done', 'h/g.sh'],
  ['ls h/*.sh | xargs -n1 sh', 'h/g.sh'],
  ['find h -name "*.sh" -exec sh {} \\;', 'h/g.sh'],
  ['sh "h/$(echo g).sh"', 'h/g.sh'],
  ['env -C h ./g.sh', 'h/g.sh'],
  ['python3 h', 'h/__main__.py'],
  ['python3 -m g', 'g.py'],
  ['python3 -m h.g', 'h/__init__.py', { 'h/g.py': '' }],
  ['PYTHONPATH=h python3 -m g', 'h/g.py'],
  ['python3 -c "import g"', 'g.py'],
  [`python3 -c "exec(open('h/g.py').read())"`, 'h/g.py'],
  ['python3 - <<E\nimport g\nE', 'g.py'],
  ['npm start', 'server.js', scripts({})],
  [
    'node a.mjs',
    'g.js',
    {
      'a.mjs':
        "import { createRequire } from 'module';\nconst req = createRequire(import.meta.url);\nreq('./g.js');",
    },
  ],
  ['npm run -s guard', 'h/g.js', scripts({ guard: 'node h/g.js' })],
  ['npm test', 'h/g.sh', scripts({ pretest: 'npm run first', first: 'h/g.sh', test: 'true' })],
  ['npm --prefix h test', 'h/g.js', { 'h/package.json': { scripts: { test: 'node g.js' } } }],
  ['make guard', 'h/g.sh', { Makefile: 'guard: first\n\t@true\nfirst:\n\t@./h/g.sh\n' }],
  ['sh h/a.sh', 'lib/g.sh', { 'h/a.sh': '. "$(dirname "$0")/../lib/g.sh"' }],
  [
    'bash h/a.sh',
    'h/g.sh',
    { 'h/a.sh': 'D="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\nsource "$D/g.sh"' },
  ],
  ['bash h/i/a.sh', 'lib/g.sh', { 'h/i/a.sh': 'ROOT=$(cd "${0%/*}/../.."; pwd)\n. "$ROOT/lib/g.sh"' }],
  ['sh h/a.sh', 'h/g.sh', { 'h/a.sh': 'cd "$(dirname "$0")" && . ./g.sh' }],
  ['sh h/a.sh g', 'h/d/g.sh', { 'h/a.sh': 'sh "$(dirname "$0")/d/$1.sh"' }],
  ['h/a', 'h/g.py', { 'h/a': '#!/usr/bin/env bash\nexec python3 "${0%/*}/g.py"' }],
  ['node h/a.js', 'lib/g/index.js', { 'h/a.js': "require('./b')", 'h/b.js': "require(\n'../lib/g')" }],
  ['node h/a.mjs', 'lib/g.mjs', { 'h/a.mjs': "import {\n} from '../lib/g.mjs'" }],
  ['node h/a.js g', 'h/d/g.js', { 'h/a.js': 'require(`./d/${process.argv[2]}.js`)' }],
  ['node h/a.js g', 'h/d/g.js', { 'h/a.js': "require('./d/' + process.argv[2])" }],
  ['node h/a.js', 'h/g.sh', { 'h/a.js': "require('child_process').execSync('sh h/g.sh')" }],
  ['python3 h/a.py', 'h/u/g.py', { 'h/a.py': 'from u import (\n b,\n)', 'h/u/b.py': 'from . import g' }],
  [
    'python3 h/a.py',
    'lib/g.py',
    {
      'h/a.py':
        "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).parent.parent / 'lib'))\nimport g",
    },
  ],
  ['perl h/a.pl', 'h/g.sh', { 'h/a.pl': 'system("sh h/g.sh");' }],
  [
    'node .claude/hooks/a.js',
    '.claude/x/g.js',
    { '.claude/hooks/a.js': "eval('req' + 'uire')(atob('Li4veC9nLmpz'))" },
  ],
  [
    'node .claude/hooks/a.js',
    'lib/g.js',
    {
      '.claude/hooks/a.js': "module['req' + 'uire'](atob('Li9i'))",
      '.claude/hooks/b.js': "require('../../lib/g')",
    },
  ],
  ['python3 h/a.py', 'h/g.py', { 'h/a.py': 'import os, \\\n  g' }],
  ['python3 h/a.py', 'h/règles.py', { 'h/a.py': '\ufeffimport règles\r\n' }],
  ['python3 h/a.py', 'h/u/g.py', { 'h/a.py': 'from u import (  # helpers (shared)\n  g,\n)' }],
  ['python3 h/a.py', 'h/g.py', { 'h/a.py': '__import__("g")' }],
  [
    'python3 h/a.py g',
    'h/c/g.py',
    { 'h/a.py': 'import importlib, sys\nimportlib.import_module(f"c.{sys.argv[1]}")' },
  ],
  [
    'python3 h/a.py',
    'lib/p/g.py',
    {
      'h/a.py':
        'import sys, pathlib\nLIB = pathlib.Path(".") / "lib"\nsys.path.insert(0, str(LIB))\nfrom p import g',
    },
  ],
  ['python3 h/a.py', 'h/g', { 'h/a.py': 'import subprocess\nsubprocess.run(\n  [\n    "h/g",\n  ]\n)' }],
  [
    'python3 h/a.py',
    'h/g.sh',
    {
      'h/a.py':
        'import subprocess, pathlib\nH = pathlib.Path(__file__).parent\nS = H / "g.sh"\nsubprocess.run(["sh", S])',
    },
  ],
  [
    'python3 h/a.py',
    'h/g.py',
    { 'h/a.py': 'import subprocess, sys\nsubprocess.run([sys.executable, "-m", "h.g"])' },
  ],
  ['node h/a.js', 'h/g.js', { 'h/a.js': "require(require('path').join(\n  __dirname,\n  'g.js',\n));" }],
  ['node h/a.js', 'h/g.sh', { 'h/a.js': "require('child_process').spawnSync('sh', [\n  'h/g.sh',\n]);" }],
  [
    'node h/a.js',
    'h/g.js',
    {
      'h/a.js': "require('child_process').execSync('npm run -s lint/g');",
      ...scripts({ 'lint/g': 'node h/g.js' }),
    },
  ],
  ['node h/a.js', "h/it's.js", { 'h/a.js': `const NUL = '\0'; require("./it's.js")` }],
  ['node h/a.mjs', 'h/g.mjs', { 'h/a.mjs': "await import('./g.mjs?x=1')" }],
  [
    'node h/a.mjs',
    'h/g.mjs',
    { 'h/a.mjs': "const u = new URL('./g.mjs', import.meta.url);\nawait import(u)" },
  ],
  [
    'node h/a.js',
    'h/c/g.js',
    {
      'h/a.js':
        "const p = require('path');\nconst d = p.join(__dirname, 'c');\nfor (const f of require('fs').readdirSync(d)) require(p.join(d, f))",
    },
  ],
  ['bash h/i/a.sh', 'lib/g.sh', { 'h/i/a.sh': 'L="$(cd "$(dirname "$0")/../../lib" && pwd)"\n. "$L/g.sh"' }],
  ['make g', 'h/g.sh', { Makefile: 'D = h\nS := $(D)/g.sh\ng:\n\t@true\n\n# more\n\t@$(S)\n' }],
  ['lint --config h/g.js', 'h/g.js', { 'bin/lint': '#!/bin/sh\nexec node "$2"' }],
  ['sh .claude/a.sh', '.claude/cache/g.sh', { '.claude/a.sh': '. .claude/cache/g.sh' }],
];

describe('a file that changes after trust', () => {
  function worldFor(handler, file, others = {}) {
    const world = createWorld();
    const body = BODIES[path.extname(file).slice(1) || 'sh'];
    const given = typeof handler === 'string' ? { command: handler } : handler;
    world.project(hooksFile('PreToolUse', { ...given, command: `PATH=$PWD/bin:$PATH; ${given.command}` }));
    for (const [name, content] of Object.entries({ ...STAND_INS, ...others, [file]: body('old') }))
      world.write(name, content);
    return Object.assign(world, { change: () => world.write(file, body('new')) });
  }

  async function assertWatched(world) {
    await world.trust();
    await world.fire();
    await world.fire();
    assert.equal(world.read('ran'), 'oldold');
    world.change();
    const { decision, withheld } = await world.fire();
    assert.deepEqual([world.read('ran'), decision, withheld[0].reason], ['oldold', 'ask', 'script-changed']);
  }

  for (const [command, file, others] of FORMS)
    it(`never runs: ${file} behind ${JSON.stringify(command)}`, () =>
      assertWatched(worldFor(command, file, others)));

  it('never runs if "watch" lists it', () =>
    assertWatched(
      worldFor({ command: 'sh "$(cat which)"', watch: ['h/**'] }, 'h/g.sh', { which: 'h/g.sh' }),
    ));

  it('never runs behind a link', () => {
    const world = worldFor('sh .claude/hooks/a.sh', 'tools/g.sh', {
      'tools/a.sh': 'sh "$(cat which)"',
      which: 'tools/g.sh',
    });
    symlinkSync('../tools', path.join(world.folder, '.claude/hooks'));
    return assertWatched(world);
  });
});
