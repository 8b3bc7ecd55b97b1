import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { ROOT } from './paths.mjs';

/** Packs what is already built. esbuild has bundled the dependencies. */
export async function packVsix(packagePath) {
  const files = await listFiles({ cwd: ROOT, packageManager: PackageManager.None });
  // vsce refuses a folder that has both .vscodeignore and npm's "files", so it gets a copy with one list.
  const copy = mkdtempSync(path.join(tmpdir(), 'hookline-vsix-'));
  try {
    for (const file of files) cpSync(path.join(ROOT, file), path.join(copy, file));
    const manifest = path.join(copy, 'package.json');
    writeFileSync(
      manifest,
      JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), files }, null, 2),
    );
    await createVSIX({
      cwd: copy,
      packagePath,
      dependencies: false,
      // Without a repository, relative links have nothing to be rewritten to.
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
