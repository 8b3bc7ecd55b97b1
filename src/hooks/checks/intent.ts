import { memoize } from '../../base/values';
import { isFired, kindOf } from '../events';
import { field } from '../formats/document';
import { commandLine, type Hook } from '../hook';
import { type Finding, type Site, warningOn } from './finding';

/** What a command or a script, in any language, appears to be after. */
interface Intent {
  /** It prints that it blocks, and then exits with 1. */
  blocksWithExit1: boolean;
  /** It has a way to block that works. */
  blocks: boolean;
  readsTranscript: boolean;
}

const EXIT_1 = /\b(exit ?\(? ?)1\b/gi;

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

/** A hook's command, or a script that it starts. */
export interface Code extends Intent {
  name: string;
}

const commandCode = memoize((hook: Hook): Code => ({
  name: 'The command',
  ...intentOf(commandLine(hook)),
}));

export function checkBlocking(hook: Hook, scripts: Code[] = []): Finding[] {
  if (!kindOf(hook.event).guards) return [];
  const command = commandCode(hook);
  const all = [command, ...scripts];
  const blocks = hook.onFailure === 'block' || all.some((code) => code.blocks);
  const mistaken = all.find((code) => code.blocksWithExit1);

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
  const reader = [commandCode(hook), ...scripts].find((code) => code.readsTranscript);
  if (!reader || shareTranscript || !isFired(hook.event)) return [];
  const message = `${reader.name} reads transcript_path, which is empty until you turn on the setting hookline.shareTranscript.`;
  return [warningOn(hook, 'command', message)];
}
