import path from 'node:path';
import { buildSync } from 'esbuild';
import { scratchDir } from './scratch';

const built = new Map<string, string>();

/** Bundles a program of this folder, so that a child starts it quickly and needs no cache on disk. */
export function program(name: string) {
  if (!built.has(name)) {
    const outfile = path.join(scratchDir('program'), `${name}.js`);
    buildSync({
      entryPoints: [path.join(__dirname, `${name}.ts`)],
      outfile,
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      define: { __dirname: JSON.stringify(__dirname) },
    });
    built.set(name, outfile);
  }
  return built.get(name);
}
