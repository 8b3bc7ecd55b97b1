import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const vscode = { name: 'vscode', message: 'Only src/editor and src/extension.ts talk to VS Code.' };
const toolkit = { group: ['@vscode/webview-ui-toolkit*'], message: 'Use src/webview/controls.tsx.' };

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
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'no-restricted-imports': ['error', { paths: [vscode], patterns: [toolkit] }],
    },
  },
  {
    files: ['src/editor/**', 'src/extension.ts'],
    rules: { 'no-restricted-imports': ['error', { patterns: [toolkit] }] },
  },
  { files: ['src/webview/controls.tsx'], rules: { 'no-restricted-imports': ['error', { paths: [vscode] }] } },
);
