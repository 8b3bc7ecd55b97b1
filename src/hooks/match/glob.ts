import ignore, { type Ignore } from 'ignore';
import { withinTimeLimit } from './timeLimit';

const IGNORE_CASE = process.platform !== 'linux';
/** The library remembers every path that it is asked about, so it is replaced now and then. */
const USES_PER_INSTANCE = 200;

/** One gitignore-style pattern. */
export class Glob {
  /** Text that every match contains. Looking for it rules out most paths for far less than a real test. */
  private readonly literals: string[];
  private readonly mayBacktrack: boolean;
  private rule?: Ignore;
  private uses = 0;

  constructor(private readonly text: string) {
    // An escape, a character class or a second line can make plain text optional.
    this.literals = /[\\[\r\n]/.test(text) ? [] : (text.match(/[\w.-]+/g) ?? []).map(foldCase);
    this.mayBacktrack = text.split(/\*+/).length > 4;
  }

  /** `file` is relative, with forward slashes. A test that runs out of time counts as a match. */
  matches(file: string): boolean {
    const folded = foldCase(file);
    if (!this.literals.every((literal) => folded.includes(literal)) || !ignore.isPathValid(file))
      return false;
    return this.mayBacktrack ? (withinTimeLimit(() => this.test(file)) ?? true) : this.test(file);
  }

  private test(file: string): boolean {
    if (this.uses++ % USES_PER_INSTANCE === 0) this.rule = undefined;
    this.rule ??= ignore({ ignorecase: IGNORE_CASE }).add(this.text.replace(/^[#!]/, '\\$&'));
    return this.rule.ignores(file);
  }
}

function foldCase(text: string): string {
  return IGNORE_CASE ? text.toLowerCase() : text;
}
