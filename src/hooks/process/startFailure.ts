import { existsSync } from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf } from '../errors';

/** The system gives the same error for a missing program and a missing folder. */
export function startFailure(error: unknown, program: string, cwd: string): Error {
  if (!existsSync(cwd)) return new Error(`The folder ${cwd} does not exist.`);
  switch (codeOf(error)) {
    case 'ENOENT':
      return new Error(
        existsSync(path.resolve(cwd, program)) && path.basename(program) !== program
          ? `The interpreter on the first line of ${program} was not found.`
          : `The program ${program} was not found.`,
      );
    case 'EACCES':
      return new Error(`The program ${program} is not executable, or the folder ${cwd} cannot be entered.`);
    default:
      return new Error(`The program ${program} could not be started in ${cwd}: ${messageOf(error)}`);
  }
}
