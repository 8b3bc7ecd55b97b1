import { memoize } from '../../base/values';
import { commandLine, type Hook } from '../hook';

/** A hook's command, or a script that it starts. Checks search it as text, whatever its language. */
export interface Code {
  /** How a message starts that is about it. */
  name: string;
  /** Without the lines that are comments. */
  text: string;
}

export function codeFrom(name: string, source: string): Code {
  return { name, text: source.replace(/^[ \t]*(?:#|\/\/|\/?\*[ *]).*$/gm, '') };
}

export const commandCode = memoize((hook: Hook): Code => codeFrom('The command', commandLine(hook)));

/** A test of code that searches each text once, since many hooks may share a script. */
export function holds(pattern: RegExp): (code: Code) => boolean {
  return memoize(({ text }: Code) => pattern.test(text));
}

export const EXIT_2 =
  /\b(?:System)?exit(?:_?code)?[ (=]{1,3}2\b|\breturn 2\b|(?:BLOCK|DENY)\w{0,20} ?= ?2\b/i;

export const exitsWith2 = holds(EXIT_2);
export const readsStdin = holds(
  /stdin\b|\$\(cat\b|\$\(<|\bjq\b|readFileSync\(0|\bread +(?:-r|\w+$)|\$input\b|::In\b/im,
);
