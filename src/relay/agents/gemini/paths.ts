// Gemini CLI corrects a path after its hooks have seen it, so they must be told what it will make of it.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { quietly } from '../../../base/errors';
import { atOnce } from '../../../base/slices';
import { filesUnder } from '../../../hooks/match/search';

/** Gemini CLI itself looks only in the nearest few folders. */
const NEAREST_FILES = 20_000;

/** It reads `%20` and the like in every path. */
export function decodedPath(given: string, cwd: string): string {
  const file = path.resolve(cwd, given);
  return path.resolve(quietly(() => decodeURIComponent(file)) ?? file);
}

/** The file of a read, a write or an edit. */
export function filePath(given: string, cwd: string): string {
  return decodedPath(cleaned(given, cwd), cwd);
}

/** An edit of a relative path that does not exist goes to a file further down that ends in it. */
export function editablePaths(given: string, cwd: string): string[] {
  const named = filePath(given, cwd);
  if (path.isAbsolute(given) || existsSync(named)) return [named];
  const ending = path.normalize(cleaned(given, cwd));
  const found = atOnce(filesUnder(cwd, { left: NEAREST_FILES })).files.filter(
    (file) => file.endsWith(ending) && path.basename(file) === path.basename(ending),
  );
  return found.length > 0 ? found : [named];
}

/** Models copy the `@` by which a user mentions a file. */
function cleaned(given: string, cwd: string): string {
  const name = given.replaceAll('\0', '');
  const [first = ''] = name.split(/[\\/]/);
  const isLiteral = existsSync(path.resolve(cwd, first === '@' ? name : first));
  return isLiteral ? name : name.replace(/^@[\\/]*(?=.)/, '');
}
