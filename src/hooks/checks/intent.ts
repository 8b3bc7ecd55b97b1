import { memoize } from '../../base/values';
import { isFired, kindOf } from '../events';
import { field } from '../formats/document';
import type { Hook, Problem } from '../hook';
import { type Code, commandCode, exitsWith2, holds } from './code';
import { type Finding, type Site, warningOn } from './finding';

const EXIT_1 = /\b(exit ?\(? ?)1\b/gi;

const decidesInJson = holds(/permissionDecision|decision\\?["']?: ?\\?["']block/i);
const SAYS_IT_BLOCKS =
  /\b(?:echo|print\w{0,3}|console\.\w{1,5}|write)\b[^\n;]{0,200}?(?<!non-|not |permission |code )\b(?:block(?:ed|ing)?|denied|forbidden|prohibited|protected|refus(?:ed|ing)|not (?:allowed|permitted)|(?:cannot|do not) (?:edit|modify|commit|push))\b/i;
const WANTS_TRANSCRIPT =
  'reads transcript_path, which is empty until you share the transcript with its group in Hooks Settings, or turn on the setting hookline.shareTranscript.';
/** Before a colon, the name only declares a type or shows a sample. */
const readsTranscript = holds(/\btranscript_path\b(?!["']?\??:)/);
const MESSAGE_REACH = 300;
const MAX_EXITS = 200;

/** Whether it prints that it blocks, and then exits with 1. */
const blocksWithExit1 = memoize(({ text }: Code): boolean =>
  [...text.matchAll(EXIT_1)]
    .slice(0, MAX_EXITS)
    .some(({ index }) => SAYS_IT_BLOCKS.test(branchBefore(text, index))),
);

function branchBefore(code: string, end: number): string {
  return (
    code
      .slice(Math.max(0, end - MESSAGE_REACH), end)
      .split(/\b(?:fi|esac|else|except|catch|exit)\b/)
      .at(-1) ?? ''
  );
}

export function checkBlocking(hook: Hook, scripts: Code[]): Finding[] {
  if (!kindOf(hook.event).guards) return [];
  const command = commandCode(hook);
  const all = [command, ...scripts];
  const blocks = hook.onFailure === 'block' || all.some((code) => exitsWith2(code) || decidesInJson(code));
  const mistaken = all.find(blocksWithExit1);

  if (hook.async) {
    // With asyncRewake, exit 2 is how the hook asks for attention.
    if (!(blocks || mistaken) || field(hook.nodes.handler, 'asyncRewake')) return [];
    const message = 'This hook tries to block, but an async hook runs in the background and decides nothing.';
    return [warningOn(hook, 'async', message, { title: 'Remove "async"', change: { async: undefined } })];
  }
  if (!mistaken || blocks || hook.anyExitBlocks) return [];
  const fixable = mistaken === command && hook.command.match(EXIT_1)?.length === 1;
  const fix = {
    title: 'Exit with 2',
    change: { command: hook.command.replace(EXIT_1, (_, exit: string) => `${exit}2`) },
  };
  const message = `${mistaken.name} says that it blocks, but exits with 1, which lets the step go ahead. Only exit 2 blocks.`;
  return [warningOn(hook, 'command', message, fixable ? fix : undefined)];
}

export function checkTranscript(hook: Hook, scripts: Code[], { shareTranscript }: Site): Finding[] {
  const reader = [commandCode(hook), ...scripts].find(readsTranscript);
  if (!reader || shareTranscript || !isFired(hook.event)) return [];
  return [warningOn(hook, 'command', `${reader.name} ${WANTS_TRANSCRIPT}`)];
}

export function wantsTranscript({ message }: Problem): boolean {
  return message.endsWith(WANTS_TRANSCRIPT);
}
