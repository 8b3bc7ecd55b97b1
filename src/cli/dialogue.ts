// Showing and asking, for commands that have a person at a terminal.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { createInterface } from 'node:readline';
import { visibleText } from '../base/text';

const STYLES = { bold: 1, red: 31, green: 32, cyan: 36 };

export interface Line {
  text: string;
  style?: keyof typeof STYLES;
}

/** Shows the lines, through the user's pager if they do not fit the screen. */
export function page(lines: Line[]): void {
  const { stdout, env } = process;
  const coloured = !env.NO_COLOR && env.TERM !== 'dumb';
  const shown = lines.map(({ text, style }) =>
    coloured && style ? `\x1b[${STYLES[style]}m${visibleText(text)}\x1b[0m` : visibleText(text),
  );
  const input = `${shown.join('\n')}\n`;
  const rows = lines.reduce(
    (sum, { text }) => sum + Math.max(1, Math.ceil(text.length / (stdout.columns || 80))),
    0,
  );
  const pager = env.PAGER ?? (process.platform === 'win32' ? 'more' : 'less');
  if (pager !== '' && rows >= (stdout.rows || 24)) {
    // Ctrl+C is the pager's. Ending here would leave it fighting the shell for the terminal.
    const ignore = (): void => undefined;
    process.on('SIGINT', ignore);
    // From the home folder, since Windows would start a program of that name from the project first.
    const { status } = spawnSync(process.platform === 'win32' ? pager : `trap : INT; ${pager}`, {
      shell: true,
      input,
      cwd: homedir(),
      stdio: ['pipe', 'inherit', 'inherit'],
      env: { ...env, LESS: `${env.LESS ?? '-FX'} -R` },
    });
    process.off('SIGINT', ignore);
    if (status === 0) return;
  }
  stdout.write(input);
}

/** Anything but a yes is a no, and so is the end of the input. */
export function confirm(question: string): Promise<boolean> {
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    lines.on('SIGINT', () => process.exit(130)).on('close', () => resolve(false));
    lines.question(question, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      lines.close();
    });
  });
}
