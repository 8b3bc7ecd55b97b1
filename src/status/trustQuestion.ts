import { count, cut, visibleLine } from '../base/text';
import { hookLine } from '../hooks/describe';
import { redactOutput } from '../hooks/redact';
import { folderOfKey, hooksOf } from '../hooks/sources/group';
import type { TrustState } from '../trust/gate';
import { awaitsTrust, type Review, someNames } from '../trust/review';

export const TRUST_LABELS: Record<TrustState, string> = {
  trusted: 'Trusted',
  untrusted: 'Not trusted',
  changed: 'Changed since you trusted them',
};

export const MAX_LINES = 5;
const MAX_LINE_CHARS = 200;

interface TrustQuestion {
  title: string;
  body: string;
  lines: string[];
  /** Whether the lines show every hook whole. If not, Trust must open the full list first. */
  complete: boolean;
  /** What a yes is called. */
  action: 'Trust' | 'Approve' | 'Accept';
}

export function trustQuestion(review: Review): TrustQuestion {
  const { group, trust, fault } = review;
  const hooks = hooksOf(group).map(({ hook }) => hook);
  const name = visibleLine(group.title);
  const place = group.kind === 'plugin' ? `The plugin ${name}` : visibleLine(group.path);
  const onReview = { lines: [], complete: false };
  if (fault !== undefined)
    return {
      ...onReview,
      title: `The hooks in ${name} cannot be trusted`,
      body: `${visibleLine(fault)}.`,
      action: 'Trust',
    };
  if (!awaitsTrust(review)) return { ...onReview, ...aboutChange(review, name, place) };
  if (hooks.length === 0) {
    const body = `${place} no longer has them. Until you accept that, you are asked about the steps that its guards covered.`;
    return { ...onReview, title: `The hooks that you trusted in ${name} are gone`, body, action: 'Accept' };
  }

  const whole = hooks.slice(0, MAX_LINES).map(hookLine);
  const lines = whole.map((line) => cut(line, MAX_LINE_CHARS));
  const folders = otherFoldersOf(review);
  // A change is trusted only on its diff.
  const complete =
    trust === 'untrusted' && hooks.length <= MAX_LINES && lines.every((line, index) => line === whole[index]);
  if (hooks.length > MAX_LINES) lines.push(`and ${hooks.length - MAX_LINES} more`);
  const one = hooks.length === 1;
  return {
    title:
      trust === 'changed'
        ? `The hooks in ${name} changed since you trusted them`
        : `Trust the ${one ? 'hook' : 'hooks'} in ${name}?`,
    body: `${place} has ${count(hooks.length, 'hook')}. ${one ? 'It runs' : 'They run'} commands on this computer automatically${folders && `, and with them code of ${folders}`}.`,
    lines,
    complete,
    action: 'Trust',
  };
}

function aboutChange(
  review: Review,
  name: string,
  place: string,
): Pick<TrustQuestion, 'title' | 'body' | 'action'> {
  const changed = review.scripts.filter((script) => !script.approved);
  if (changed.length === 0) {
    const rules = cut(
      review.liftedRules.map(({ text }) => visibleLine(redactOutput(text))).join(', '),
      MAX_LINE_CHARS,
    );
    return {
      title: `${count(review.liftedRules.length, 'rule')} lifted in ${name}`,
      body: `Until you accept that, you are asked about the steps that they covered in ${place}: ${rules}.`,
      action: 'Accept',
    };
  }
  const folders = otherFoldersOf(review);
  const names = cut(someNames(changed), MAX_LINE_CHARS);
  return {
    title: folders
      ? `Let ${review.group.kind === 'personal' ? 'your own hooks' : `the hooks in ${name}`} run code of ${folders}?`
      : `${count(changed.length, 'hook script')} changed in ${name}`,
    body: `${folders ? '' : `${place}: `}${folders ? 'Hooks' : 'hooks'} that may load ${names} are withheld until you approve the content.`,
    action: 'Approve',
  };
}

/** The folders, other than its own, whose code waits for approval with the group. */
function otherFoldersOf({ group, scripts }: Review): string {
  const owners = new Set(
    scripts.flatMap(({ owner, approved }) => (approved || owner === group.key ? [] : owner)),
  );
  return [...owners].map((owner) => visibleLine(folderOfKey(owner) ?? owner)).join(' and ');
}
