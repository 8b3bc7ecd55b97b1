import { createVSIX } from '@vscode/vsce';
import { ROOT } from './paths.mjs';

/** Packs what is already built. */
export function packVsix(packagePath) {
  return createVSIX({
    cwd: ROOT,
    packagePath,
    // esbuild has bundled them.
    dependencies: false,
    // Without a repository, relative links have nothing to be rewritten to.
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}
