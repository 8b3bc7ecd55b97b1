import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** The folders of src. Each imports only from those before it. */
const LAYERS = 'base process hooks trust engine history status relay agent cli webview editor'.split(' ');

const vscode = { regex: '^vscode$', message: 'Only src/editor and src/extension.ts talk to VS Code.' };
const toolkit = { regex: '^@vscode/webview-ui-toolkit', message: 'Use src/webview/controls.tsx.' };
const oneAgent = { regex: '/agents/[^/]+/', message: 'Reach an agent through AGENTS and AgentAdapter.' };
const effects = {
  regex:
    '^(?!\\.|node:(path|util)$)|/process/|/base/(files|fileCache|lock|blobs|paths)$|^\\./(engine|session|execute)$',
  allowTypeImports: true,
  message: 'Plan and fold only compute.',
};

function importRules(files, layer, rules) {
  const later = [...LAYERS.slice(LAYERS.indexOf(layer) + 1), 'extension'];
  const backwards = {
    regex: `^(\\.\\./)+(src/)?(${later.join('|')})/|/extension$`,
    message: `src/${layer} imports only from the folders before it in eslint.config.mjs.`,
  };
  const patterns = [backwards, ...rules];
  // The first rule does not look at `import()`.
  const late = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll('/', '\\u002f')}/]`,
    message,
  }));
  return {
    files,
    rules: {
      '@typescript-eslint/no-restricted-imports': ['error', { patterns }],
      'no-restricted-syntax': ['error', ...late],
    },
  };
}

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{js,cjs}'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['test/**'], languageOptions: { globals: { ...globals.mocha, ...globals.browser } } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  // A new folder counts as the first until it is given its place.
  importRules(['src/*/**'], 'base', [toolkit, vscode]),
  LAYERS.map((layer) =>
    importRules([`src/${layer}/**`], layer, [toolkit, oneAgent, ...(layer === 'editor' ? [] : [vscode])]),
  ),
  importRules(['src/engine/{plan,fold}.ts'], 'engine', [toolkit, vscode, effects]),
  importRules(['src/webview/controls.tsx'], 'webview', [vscode]),
);
