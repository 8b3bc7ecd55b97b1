import { commandLine, matcherLabel, type Hook } from '../hooks/hook';
import { DEFAULT_TIMEOUT_MS } from '../hooks/limits';
import { hooksOf, type Group } from '../hooks/sources/group';
import { count, cut, visibleLine } from '../hooks/text';
import { fingerprintOf } from './fingerprint';
import type { CheckedScript, Judge, TrustState } from './gate';

export const TRUST_LABELS: Record<TrustState, string> = {
  trusted: 'Trusted',
  untrusted: 'Not trusted',
  changed: 'Changed since you trusted them',
};

const MAX_LINES = 5;
const MAX_LINE_CHARS = 200;

/** A group and its scripts as read at one moment: what a trust question shows, and what its button approves. */
export interface Review {
  group: Group;
  trust: TrustState;
  scripts: CheckedScript[];
  fingerprint: string;
}

export function reviewOf(group: Group, folders: readonly string[], judge: Judge): Review {
  const scripts = judge.allScriptsOf(group, folders);
  return { group, trust: judge.trustOf(group), scripts, fingerprint: fingerprintOf(group, scripts) };
}

/** Whether the group as a whole waits for the user's trust. */
export function awaitsTrust({ group, trust }: Pick<Review, 'group' | 'trust'>): boolean {
  return trust !== 'trusted' && hooksOf(group).length > 0;
}

/** Whether anything in the group is withheld: all of it, or the hooks that start a changed script. */
export function awaitsApproval(review: Review): boolean {
  return awaitsTrust(review) || review.scripts.some((script) => !script.approved);
}

export interface TrustQuestion {
  title: string;
  body: string;
  lines: string[];
  /** Whether the lines show every hook whole. If not, Trust must open the full list first. */
  complete: boolean;
}

export function trustQuestion({ group, trust, scripts }: Review): TrustQuestion {
  const hooks = hooksOf(group).map(({ hook }) => hook);
  const whole = hooks.slice(0, MAX_LINES).map(hookLine);
  const lines = whole.map((line) => cut(line, MAX_LINE_CHARS));
  const complete = hooks.length <= MAX_LINES && lines.every((line, index) => line === whole[index]);
  if (hooks.length > MAX_LINES) lines.push(`and ${hooks.length - MAX_LINES} more`);

  const [name, place] = [visibleLine(group.title), visibleLine(group.path)];
  if (trust === 'trusted') {
    const changed = scripts.filter((script) => !script.approved).map((script) => visibleLine(script.name));
    const body = `Hooks that start ${cut(changed.join(', '), MAX_LINE_CHARS)} are withheld until you approve the content.`;
    return {
      title: `${count(changed.length, 'hook script')} changed in ${name}`,
      body,
      lines: [],
      complete: false,
    };
  }
  const one = hooks.length === 1;
  return {
    title:
      trust === 'changed'
        ? `The hooks in ${name} changed since you trusted them`
        : `Trust the ${one ? 'hook' : 'hooks'} in ${name}?`,
    body: `${place} has ${count(hooks.length, 'hook')}. ${one ? 'It runs' : 'They run'} commands on this computer automatically.`,
    lines,
    complete,
  };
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
    ['status', hook.statusMessage],
  ];
  return options.flatMap(([label, value]) => (value ? [[label, visibleLine(show(value))]] : []));
}
