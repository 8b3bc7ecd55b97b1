import { rmSync, writeFileSync } from 'node:fs';
import * as esbuild from 'esbuild';
import { noticesFor } from './scripts/lib/notices.mjs';

const bundled = [];

async function build(options) {
  const result = await esbuild.build({ ...options, metafile: true });
  bundled.push(...Object.keys(result.metafile.inputs));
  return result;
}

/** Each `import * as vscode` would copy the whole API at activation. Through one module, they share a copy. */
const sharedVscode = {
  name: 'shared-vscode',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'shared' ? { path, external: true } : { path, namespace: 'shared' },
    );
    bundler.onLoad({ filter: /^vscode$/, namespace: 'shared' }, () => ({
      contents: "export * from 'vscode';",
    }));
  },
};

/** Compiling a file takes time whether or not its code runs, so the bulk stays out of the one that VS Code loads. */
const lateEditor = {
  name: 'late-editor',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/editor\/editor$/ }, () => ({ path: './editor.js', external: true })),
};

rmSync('dist', { recursive: true, force: true });

const common = { outdir: 'dist', bundle: true, minify: true, logLevel: 'warning' };
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  // The YAML and TOML libraries get files of their own, which only those with such a file ever read.
  alias: { yaml: './yaml.js', 'toml-eslint-parser': './toml.js' },
  external: ['./yaml.js', './toml.js'],
  plugins: [sharedVscode, lateEditor],
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  mainFields: ['module', 'main'],
  // `import()` then becomes a `require` that is put off until it is needed.
  supported: { 'dynamic-import': false },
};

await build({
  ...node,
  entryPoints: {
    extension: 'src/extension.ts',
    editor: 'src/editor/editor.ts',
    cli: 'src/cli/main.ts',
    'quick-cli': 'src/cli/quickStart.ts',
    helper: 'src/process/helper.ts',
    mentions: 'src/hooks/code/mentionsWorker.ts',
    search: 'src/agent/tools/searchWorker.ts',
  },
});
await build({ ...node, alias: {}, entryPoints: { yaml: 'yaml', toml: 'toml-eslint-parser' } });

await build({
  ...common,
  entryPoints: { webview: 'src/webview/main.tsx' },
  target: 'chrome120',
  loader: { '.svg': 'dataurl' },
});

writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(bundled));
