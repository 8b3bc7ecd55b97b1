import { isFired, isGuardEvent } from '../events';
import { commandLine, type Hook } from '../hook';
import { field } from '../parse/document';
import { memoize } from '../values';
import { EXIT_1, intentOf, type Intent } from './intent';
import { warningOn, type Finding, type Site } from './rule';

/** A hook's command, or a script that it starts. */
export interface Code extends Intent {
  name: string;
}

const commandCode = memoize((hook: Hook): Code => ({
  name: 'The command',
  ...intentOf(commandLine(hook)),
}));

export function checkBlocking(hook: Hook, scripts: Code[] = []): Finding[] {
  if (!isGuardEvent(hook.event)) return [];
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
