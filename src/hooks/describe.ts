// A hook in words, for every surface that lists one.
import { visibleLine } from '../base/text';
import { isToolEvent } from './events';
import { commandLine, type Hook, type Trigger } from './hook';
import { DEFAULT_TIMEOUT_MS } from './limits';
import { redactCommand, redactOutput } from './redact';

export function matcherLabel({ event, matcher }: Pick<Trigger, 'event' | 'matcher'>): string {
  if (matcher !== '' && matcher !== '*') return matcher;
  return isToolEvent(event) ? 'every call' : 'every time';
}

export function hookLine(hook: Hook): string {
  return [hook.event, matcherLabel(hook), commandLine(hook)].map(visibleLine).join(' · ');
}

/** The fields besides event, matcher and command that are set, as label and value. */
export function hookOptions(
  hook: Hook,
  show: (value: string) => string = String,
): [label: string, value: string][] {
  const options: [string, string | false | undefined][] = [
    ['if', hook.condition?.text],
    ['shell', hook.args ? 'none' : (hook.shell === 'bash' || hook.shell === 'powershell') && hook.shell],
    ['timeout', hook.timeoutMs !== DEFAULT_TIMEOUT_MS && `${hook.timeoutMs / 1000} s`],
    ['async', hook.async && 'true'],
    ['onFailure', hook.onFailure === 'block' && 'block'],
    ['watch', hook.watch?.join(', ')],
    ['status', hook.statusMessage],
  ];
  return options.flatMap(([label, value]) => (value ? [[label, visibleLine(show(value))]] : []));
}

export function entryOf(hook: Hook, form: 'whole' | 'redacted' = 'whole'): string {
  const show = form === 'whole' ? String : redactOutput;
  const heading = [
    hook.event,
    visibleLine(show(matcherLabel(hook))),
    ...hookOptions(hook, show).map(([label, value]) => `${label}: ${value}`),
  ];
  return `${heading.join(' · ')}\n${visibleLine(form === 'whole' ? commandLine(hook) : redactCommand(commandLine(hook)))}`;
}
