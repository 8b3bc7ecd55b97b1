// Runs tests on Windows Node.js under Wine. Name files in .cache/windows to run only those.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { findOnPath } from './lib/paths.mjs';
import { requireProgram } from './lib/programs.mjs';

/** Those for Windows alone, then those of the core that need no shell. */
const TESTS = [
  'test/windows/*.windows.test.ts',
  'test/hooks/rules.unit.test.ts',
  'test/engine/plan.unit.test.ts',
  'test/trust/store.unit.test.ts',
];
const LEFT_OUT = {
  'rules decide the recorded cases': 'POSIX paths',
  'rules start from every root and anchor': 'POSIX paths',
  'rules give the paths that a line names': 'POSIX paths',
  "rules start a hook's if from the given roots": 'POSIX paths',
  'rules Read(./.env)': 'a symbolic link',
  'rules see through any stack of disguises, none of which earns an allow or taints an echo':
    'deeply nested quotes to be read as bash alone',
  'stored decisions grant in every profile, through a private ledger': 'file modes',
};
/** As deep as `test/support`, which finds the repository from its own place. */
const BUNDLES = '.cache/windows';
const PATIENCE_MS = 300_000;

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
if (!findOnPath('wine')) throw new Error('Wine is missing. On Debian: apt-get install wine wine64');
const [node, bash] = ['node.exe', 'bash.exe'].map(requireProgram);

// The loader of the other tests needs a native program, which node_modules holds for this system only.
rmSync(BUNDLES, { recursive: true, force: true });
await build({
  entryPoints: TESTS,
  entryNames: '[name]',
  outdir: BUNDLES,
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
  logLevel: 'warning',
});

const home = mkdtempSync(path.join(tmpdir(), 'hookline-wine-'));
const env = {
  PATH: process.env.PATH,
  HOME: home,
  LANG: 'C.UTF-8',
  WINEPREFIX: path.join(home, 'prefix'),
  WINEDEBUG: '-all',
  // Without this, Wine offers to download .NET and a browser, and adds menu entries.
  WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
};

/** Windows Node.js cannot open a Unix pipe as its output, so that goes through a file. */
async function wine(...args) {
  const log = path.join(home, 'output');
  const output = openSync(log, 'w');
  const child = spawn('wine', args, { env, stdio: ['ignore', output, output], timeout: PATIENCE_MS });
  const [code] = await once(child, 'exit');
  closeSync(output);
  return { code: code ?? 1, output: readFileSync(log, 'utf8') };
}

// An interrupt reaches Wine too, and the clean-up follows when that has ended.
process.on('SIGINT', () => undefined);
try {
  const setup = await wine('winecfg', '-v', 'win10');
  if (setup.code !== 0) throw new Error(`Wine could not be set up:\n${setup.output}`);
  const drive = path.join(home, 'd');
  mkdirSync(path.join(drive, 'Programs/Git'), { recursive: true });
  symlinkSync(drive, path.join(env.WINEPREFIX, 'dosdevices/d:'));
  // Git Bash is a build of this one, from MSYS2.
  symlinkSync(path.dirname(bash), path.join(drive, 'Programs/Git/bin'));

  const titles = Object.keys(LEFT_OUT).map((title) => title.replace(/[().]/g, '\\$&'));
  const { code, output } = await wine(
    node,
    'node_modules/mocha/bin/mocha.js',
    ...'--no-package --timeout 60000 --forbid-only --forbid-pending --fail-zero --exit'.split(' '),
    ...['--invert', '--grep', `^(${titles.join('|')})$`],
    ...(process.argv.length > 2 ? process.argv.slice(2) : [BUNDLES]),
  );
  console.log(output);
  for (const [title, need] of Object.entries(LEFT_OUT))
    console.log(`Left out, as it needs ${need}: ${title}`);
  process.exitCode = code;
} finally {
  // This ends the processes of this prefix only.
  for (const option of ['--kill', '--wait']) spawnSync('wineserver', [option], { env });
  rmSync(home, { recursive: true, force: true });
}
