import path from 'node:path';
import { isInside } from '../../hooks/paths';
import { filledText } from './defineTool';
import type { ToolContext } from './tool';

export const FILE_PATH = filledText('Path of the file: absolute, or relative to the working directory.');

/** Absolute and free of `..`, so that hooks judge the very path that is opened. */
export function absolutePath(file: string, { cwd, home }: ToolContext): string {
  return path.resolve(cwd, /^~([\\/]|$)/.test(file) ? home + file.slice(1) : file);
}

export function shortPath(file: string, { cwd }: Pick<ToolContext, 'cwd'>): string {
  return isInside(cwd, file) ? path.relative(cwd, file) || '.' : file;
}
