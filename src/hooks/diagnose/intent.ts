/** What a command or a script, in any language, appears to be after. */
export interface Intent {
  /** It prints that it blocks, and then exits with 1. */
  blocksWithExit1: boolean;
  /** It has a way to block that works. */
  blocks: boolean;
  readsTranscript: boolean;
}

export const EXIT_1 = /\b(exit ?\(? ?)1\b/gi;

const BLOCKS =
  /\bexit(?:_?code)?[ (=]{1,3}2\b|\breturn 2\b|permissionDecision|decision\\?["']?: ?\\?["']block/i;
const SAYS_IT_BLOCKS =
  /\b(?:echo|print\w{0,3}|console\.\w{1,5}|write)\b[^\n;]{0,200}?(?<!non-|not |permission |code )\b(?:block(?:ed|ing)?|denied|forbidden|prohibited|protected|refus(?:ed|ing)|not (?:allowed|permitted)|(?:cannot|do not) (?:edit|modify|commit|push))\b/i;
/** Before a colon, the name only declares a type or shows a sample. */
const READS_TRANSCRIPT = /\btranscript_path\b(?!["']?\??:)/;
const MESSAGE_REACH = 300;
const MAX_EXITS = 200;

export function intentOf(source: string): Intent {
  const code = source.replace(/^[ \t]*(?:#|\/\/|\/?\*[ *]).*$/gm, '');
  const exits = [...code.matchAll(EXIT_1)].slice(0, MAX_EXITS);
  return {
    blocksWithExit1: exits.some(({ index }) => SAYS_IT_BLOCKS.test(branchBefore(code, index))),
    blocks: BLOCKS.test(code),
    readsTranscript: READS_TRANSCRIPT.test(code),
  };
}

function branchBefore(code: string, end: number): string {
  return (
    code
      .slice(Math.max(0, end - MESSAGE_REACH), end)
      .split(/\b(?:fi|esac|else|except|catch|exit)\b/)
      .at(-1) ?? ''
  );
}
