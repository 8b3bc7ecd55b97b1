import path from 'node:path';
import crossSpawn from 'cross-spawn';
import { cutMiddle } from '../base/text';
import { parseLines } from '../base/values';
import { findProgram, inheritable, searchPath, WINDOWS } from '../process/environment';
import type { Payload } from './adapter';

const PATIENCE_MS = 60_000;

/** An agent's own program, for asking it about its plugins. */
export class AgentProgram {
  private constructor(
    private readonly file: string,
    /** The home folder, so that no project's settings take part. */
    readonly cwd: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  static find(name: string, home: string, env: NodeJS.ProcessEnv): AgentProgram | undefined {
    // An editor that is not started from a terminal may lack the folder that installers use.
    const folders = [...searchPath(env), path.join(home, '.local/bin')];
    const file = findProgram(name, folders) ?? (WINDOWS ? findProgram(name, folders, '.cmd') : undefined);
    return file === undefined ? undefined : new AgentProgram(file, home, inheritable(env));
  }

  /** Gives what it prints. Rejects with its last words if it fails. */
  run(...args: string[]): Promise<string> {
    return this.start(args, '', () => true);
  }

  /** Sends it lines of JSON, and gives the one that is `wanted` among those that it prints. */
  async converse(args: string[], lines: object[], wanted: (line: Payload) => boolean): Promise<Payload> {
    const answerIn = (output: string): Payload | undefined => parseLines(output).find(wanted);
    const input = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    const answer = answerIn(await this.start(args, input, (output) => answerIn(output) !== undefined));
    if (!answer) throw new Error(`"${this.lineOf(args)}" gave no answer.`);
    return answer;
  }

  /** Its input stays open until `isDone`. */
  private start(args: string[], input: string, isDone: (output: string) => boolean): Promise<string> {
    const { cwd, env } = this;
    const child = crossSpawn(this.file, args, { cwd, env, timeout: PATIENCE_MS, windowsHide: true });
    let [stdout, stderr] = ['', ''];
    const endIfDone = (): unknown => isDone(stdout) && child.stdin?.end();
    child.stdin?.on('error', () => undefined).write(input);
    child.stdout?.setEncoding('utf8').on('data', (text: string) => ((stdout += text), endIfDone()));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    endIfDone();
    return new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code) => {
        // Some print their listings as errors.
        if (code === 0) resolve(stdout || stderr);
        else
          reject(
            new Error(
              `"${this.lineOf(args)}" failed: ${cutMiddle(stderr.trim() || 'it gave no reason', 400)}`,
            ),
          );
      });
    });
  }

  private lineOf(args: string[]): string {
    return [path.basename(this.file), ...args].join(' ');
  }
}
