import { memoize } from '../../base/values';
import { kindOf } from '../events';
import type { Hook } from '../hook';
import { lineOfHook } from '../shell/hookLine';
import { programName } from '../shell/line';
import { type Code, commandCode, exitsWith2, holds } from './code';
import { type Finding, warningOn } from './finding';

/** A failing hook's text is shown as its reason, and one that answers in JSON knows the way. */
const failsOrAnswers = holds(/\bexit ?\(? ?[1-9$]|hookSpecificOutput|systemMessage|decision/i);
const redirectsOutput = holds(/\bexec +[12&]?>|(?:[})]|\bdone|\bfi) *(?:[12&]?>|\|(?!\|))/);
const PRINTS =
  /(?:^|&&|\|\||\bthen|:)[ \t]{0,40}(?:echo(?: -e)? |printf |print\(f?|console\.log\()["'`](?!\{)(.{1,300})/gm;
/** Sets a message that is meant for someone apart from a note of progress. */
const ADVICE =
  /\b(?:warning|remind\w*|remember|please|prefer|avoid|never|always|must|should|do not|don't|blocked|denied|instead)\b/i;

const printsAdvice = memoize(
  (script: Code): boolean =>
    !redirectsOutput(script) &&
    [...script.text.matchAll(PRINTS)].some(
      ([, rest = '']) => ADVICE.test(rest) && !/[>|]|stderr|file=/.test(rest),
    ),
);

/** Text on stdout before a tool call, which neither the model nor the user gets to see. */
export function checkPlainText(hook: Hook, scripts: Code[]): Finding[] {
  if (!kindOf(hook.event).permits) return [];
  const command = commandCode(hook);
  if ([command, ...scripts].some((code) => exitsWith2(code) || failsOrAnswers(code))) return [];
  const script = /[>|]/.test(command.text) ? undefined : scripts.find(printsAdvice);
  const printer = echoesMessage(hook) ? command : script;
  if (!printer) return [];
  const message = `${printer.name} prints plain text, which on ${hook.event} nobody sees. To block, exit with 2. To remind the model, print {"hookSpecificOutput": {"hookEventName": "${hook.event}", "additionalContext": "…"}}.`;
  return [warningOn(hook, 'command', message)];
}

const echoesMessage = memoize((hook: Hook): boolean => {
  const texts = echoedTexts(hook);
  const logsProgress = texts.some((text) => /(\.\.\.|…)$/.test(text));
  return logsProgress ? texts.some((text) => ADVICE.test(text)) : texts.length > 0;
});

/** The words that the command itself writes to the hook's stdout. */
function echoedTexts(hook: Hook): string[] {
  const { commands, error } = lineOfHook(hook);
  if (error || !/echo|printf/.test(hook.command) || redirectsOutput(commandCode(hook))) return [];
  const feeders = new Set(commands.flatMap(({ fedBy }) => fedBy));
  return commands.flatMap((command) => {
    const [program, ...args] = command.words;
    const inSubshell = command.scope.parent?.parent !== undefined;
    if (!/^(echo|printf)$/.test(programName(program))) return [];
    if (command.redirects.length > 0 || feeders.has(command) || inSubshell) return [];
    const text = args
      .map(({ value }) => value)
      .join(' ')
      .replace(/^-[neE]+ |%s|\\\w/g, '')
      .trim();
    return !/^[{$`]/.test(text) && /\p{L}/u.test(text) ? [text] : [];
  });
}
