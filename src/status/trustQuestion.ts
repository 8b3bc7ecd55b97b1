import { count, cut, visibleLine } from '../base/text';
import { hookLine } from '../hooks/describe';
import { redactOutput } from '../hooks/redact';
import { hooksOf } from '../hooks/sources/group';
import type { TrustState } from '../trust/gate';
import type { Review } from '../trust/review';

export const TRUST_LABELS: Record<TrustState, string> = {
  trusted: 'Trusted',
  untrusted: 'Not trusted',
  changed: 'Changed since you trusted them',
};

const MAX_LINES = 5;
const MAX_LINE_CHARS = 200;

interface TrustQuestion {
  title: string;
  body: string;
  lines: string[];
  /** Whether the lines show every hook whole. If not, Trust must open the full list first. */
  complete: boolean;
}

export function trustQuestion({ group, trust, scripts, liftedRules }: Review): TrustQuestion {
  const hooks = hooksOf(group).map(({ hook }) => hook);
  const whole = hooks.slice(0, MAX_LINES).map(hookLine);
  const lines = whole.map((line) => cut(line, MAX_LINE_CHARS));
  // A change is trusted only on its diff.
  const complete =
    trust === 'untrusted' && hooks.length <= MAX_LINES && lines.every((line, index) => line === whole[index]);
  if (hooks.length > MAX_LINES) lines.push(`and ${hooks.length - MAX_LINES} more`);

  const [name, place] = [visibleLine(group.title), visibleLine(group.path)];
  if (trust === 'trusted') {
    const changed = scripts.filter((script) => !script.approved).map((script) => visibleLine(script.name));
    if (changed.length === 0) {
      const rules = cut(
        liftedRules.map(({ text }) => visibleLine(redactOutput(text))).join(', '),
        MAX_LINE_CHARS,
      );
      const body = `Until you accept that, you are asked about the steps that they covered: ${rules}.`;
      return {
        title: `${count(liftedRules.length, 'rule')} lifted in ${name}`,
        body,
        lines: [],
        complete: false,
      };
    }
    const body = `Hooks that start ${cut(changed.join(', '), MAX_LINE_CHARS)} are withheld until you approve the content.`;
    return {
      title: `${count(changed.length, 'hook script')} changed in ${name}`,
      body,
      lines: [],
      complete: false,
    };
  }
  if (hooks.length === 0) {
    const body = `${place} no longer has them. Until you accept that, you are asked about the steps that its guards covered.`;
    return { title: `The hooks that you trusted in ${name} are gone`, body, lines, complete };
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
