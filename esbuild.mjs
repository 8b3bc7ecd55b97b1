import { chmodSync } from 'node:fs';
import { build } from 'esbuild';

await build({
  entryPoints: {
    extension: 'src/extension.ts',
    cli: 'src/cli/main.ts',
    helper: 'src/hooks/process/helper.ts',
    search: 'src/agent/tools/searchWorker.ts',
  },
  outdir: 'dist',
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
});

// esbuild keeps the mode of a file that is already there.
chmodSync('dist/cli.js', 0o755);

await build({
  entryPoints: { webview: 'src/webview/main.tsx' },
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'chrome120',
  loader: { '.svg': 'dataurl' },
  logLevel: 'warning',
});
