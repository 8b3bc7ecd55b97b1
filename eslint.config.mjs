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
  regex: '^node:(?!path$|util$)|/process/|^\\./(engine|session|execute)$',
  allowTypeImports: true,
  message: 'Plan and fold only compute.',
};

function importRules(files, layer, patterns) {
  const later = [...LAYERS.slice(LAYERS.indexOf(layer) + 1), 'extension'];
  const backwards = {
    regex: `^(\\.\\./)+(${later.join('|')})/|/extension$`,
    message: `src/${layer} imports only from the folders before it in eslint.config.mjs.`,
  };
  return {
    files,
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [backwards, ...patterns] }] },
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
  LAYERS.map((layer) =>
    importRules([`src/${layer}/**`], layer, [toolkit, oneAgent, ...(layer === 'editor' ? [] : [vscode])]),
  ),
  importRules(['src/engine/{plan,fold}.ts'], 'engine', [toolkit, vscode, effects]),
  importRules(['src/webview/controls.tsx'], 'webview', [vscode]),
);
