import { createHash } from 'node:crypto';
import { chmodSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const common = { outdir: 'dist', bundle: true, minify: true, logLevel: 'warning' };
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  // The YAML library gets a file of its own, which only those with a YAML file ever read.
  alias: { yaml: './yaml.js' },
  external: ['vscode', './yaml.js'],
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  mainFields: ['module', 'main'],
  // `import()` then becomes a `require` that is put off until it is needed.
  supported: { 'dynamic-import': false },
};

await build({
  ...node,
  entryPoints: {
    extension: 'src/extension.ts',
    cli: 'src/cli/boot.ts',
    helper: 'src/hooks/process/helper.ts',
    search: 'src/agent/tools/searchWorker.ts',
  },
});
await build({ ...node, alias: {}, entryPoints: { yaml: 'yaml' } });
// esbuild keeps the mode of a file that is already there.
chmodSync('dist/cli.js', 0o755);

// The command line proper, as the function that dist/cli.js compiles and calls.
const [{ text }] = (await build({ ...node, entryPoints: ['src/cli/main.ts'], write: false })).outputFiles;
const hash = createHash('sha256').update(text).digest('hex').slice(0, 16);
writeFileSync('dist/program.js', `(function (require, __filename) {${text}\n})\n// ${hash}\n`);

await build({
  ...common,
  entryPoints: { webview: 'src/webview/main.tsx' },
  target: 'chrome120',
  loader: { '.svg': 'dataurl' },
});
