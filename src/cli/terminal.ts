import { codeOf } from '../hooks/errors';
import { visibleText } from '../hooks/text';

/** A reader that leaves early, like `head`, must not change the exit code: it may be a guard's verdict. */
function survivePipeErrors(): void {
  if (process.stderr.listenerCount('error') > 0) return;
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: Error) => {
    if (codeOf(error) === 'EPIPE') return;
    printError([`hookline: The output cannot be written: ${error.message}`]);
    process.exitCode ||= 1;
  });
}

export function print(lines: string[]): void {
  survivePipeErrors();
  process.stdout.write(asText(lines));
}

export function printError(lines: string[]): void {
  survivePipeErrors();
  process.stderr.write(asText(lines));
}

export function printJson(value: object): void {
  survivePipeErrors();
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

// Hook files and hook output may hold escape sequences, which a terminal would obey.
function asText(lines: string[]): string {
  return lines.map((line) => `${visibleText(line)}\n`).join('');
}
