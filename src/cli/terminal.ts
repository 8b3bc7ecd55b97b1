import { fstatSync, readFileSync } from 'node:fs';
import { codeOf, messageOf } from '../base/errors';
import { visibleText } from '../base/text';
import { jsonForAgent } from '../relay/answers';

/** What every command that reports takes. */
export const REPORT_OPTIONS = { folder: { type: 'string' }, json: { type: 'boolean' } } as const;

/** A reader that leaves early, like `head`, must not change the exit code: it may be a guard's decision. */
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

export function printJsonLine(value: object): void {
  survivePipeErrors();
  process.stdout.write(`${jsonForAgent(value)}\n`);
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

// Hook files and hook output may hold escape sequences, which a terminal would obey.
function asText(lines: string[]): string {
  return lines.map((line) => `${visibleText(line)}\n`).join('');
}

export function readStdinJson(): unknown {
  return parseJson(fstatSync(0).isCharacterDevice() ? Buffer.alloc(0) : readFileSync(0));
}

export function parseJson(bytes: Buffer): unknown {
  // The decoder drops a byte-order mark, which PowerShell puts in front.
  const json = new TextDecoder().decode(bytes);
  if (json.trim() === '') throw new Error('There is no event on stdin. Pipe one in as JSON.');
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Error(`The event is not valid JSON: ${messageOf(error)}`, { cause: error });
  }
}
