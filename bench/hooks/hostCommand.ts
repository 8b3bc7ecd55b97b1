import path from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT } from '../../test/support/scratch';

/** Two folders deep, which is where the test support expects to find itself. */
const BUNDLE = path.join(ROOT, '.cache/bench/host.js');
let built = false;

/** Runs one job of host/main.ts. It is bundled like the extension, since tsx slows down every closure. */
export function hostCommand(job: string, megabytes: number): string[] {
  if (!built) {
    const entryPoints = [path.join(__dirname, 'host/main.ts')];
    buildSync({
      entryPoints,
      outfile: BUNDLE,
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
    });
    built = true;
  }
  return [process.execPath, '--expose-gc', BUNDLE, job, String(megabytes)];
}
