import { bash } from './bash';
import { edit } from './edit';
import { glob } from './glob';
import { grep } from './grep';
import { read } from './read';
import type { Tool } from './tool';
import { write } from './write';

export const BUILT_IN_TOOLS: readonly Tool[] = [bash, read, write, edit, glob, grep];
