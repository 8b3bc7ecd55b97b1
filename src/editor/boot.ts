// What VS Code loads. It starts src/extension.ts from compiled code where there is some.
import path from 'node:path';
import type * as Extension from '../extension';
import { loadProgram } from '../program';

/** By then the first look at the hooks is over, and its code is compiled too. */
const KEEP_AFTER_MS = 2000;

// Inside the installation it is as well protected as the source, and is removed with it.
const program = loadProgram<typeof Extension>('editor.js', path.join(__dirname, '..', '.cache', 'compiled'));
setTimeout(() => program.keepCompiled(), KEEP_AFTER_MS).unref();

export const { activate, deactivate } = program.start();
