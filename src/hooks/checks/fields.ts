import type { Node } from 'jsonc-parser';
import { nearest } from '../../base/spelling';
import { cut } from '../../base/text';
import type { Hook } from '../hook';
import { booleanOf, field, propertiesOf, stringOf } from '../formats/document';
import { warningOn, type Finding } from './finding';

const HOUR = 3600;
const DAY = 24 * HOUR;

export function checkTimeout(hook: Hook): Finding[] {
  const written = Number(field(hook.nodes.handler, 'timeout')?.value);
  const isInSeconds = hook.timeoutMs === written * 1000;
  if (!isInSeconds || !looksLikeMilliseconds(written)) return [];
  const meant = written / 1000;
  const lasts =
    written < 2 * HOUR ? `${Math.round(written / 60)} minutes` : `${Math.round(written / HOUR)} hours`;
  const message = `"timeout" is in seconds, so ${written} is ${lasts}. It looks like milliseconds: did you mean ${meant}?`;
  const fix = { title: `Change to ${meant}`, change: { timeout: meant } };
  // A repair that draws the same warning is no repair.
  return [warningOn(hook, 'timeout', message, looksLikeMilliseconds(meant) ? undefined : fix)];
}

/** Long timeouts that are meant come in minutes and hours, such as 1800 or 86400. */
export function looksLikeMilliseconds(amount: number): boolean {
  if (amount <= DAY && amount % HOUR === 0) return false;
  return amount % 1000 === 0 || (amount > 2000 && amount % 500 === 0);
}

/** Fields that other tools have, or that stand one level away from where they count. */
export function checkIgnoredFields(hook: Hook): Finding[] {
  const { handler } = hook.nodes;
  const group = groupOf(handler);
  const findings: Finding[] = [];
  const warn = (at: Node, message: string): void => {
    findings.push({ severity: 'warning', at, message });
  };

  for (const owner of [handler, group]) {
    for (const [name, off] of Object.entries({ enabled: false, disabled: true })) {
      const node = field(owner, name);
      if (node && booleanOf(node) === off)
        warn(
          node,
          `"${name}": ${off} is ignored, so the hook still runs. Use its switch in Hooks Settings, or remove it.`,
        );
    }
  }

  const matcher = field(handler, 'matcher');
  const text = stringOf(matcher)?.trim();
  if (matcher && matcher !== hook.nodes.matcher && text !== hook.matcher && !/^(|\*|\.\*)$/.test(text ?? '?'))
    warn(matcher, '"matcher" is ignored on a hook. It belongs on the group, beside "hooks".');

  for (const name of ['if', 'timeout', 'async']) {
    const node = field(group, name);
    if (node && !field(group, 'command') && !field(handler, name))
      warn(node, `"${name}" is ignored on a group. It belongs on each hook, beside "command".`);
  }
  return findings;
}

/** The keys that a hook loads without, so that a slip in one goes unnoticed. */
const OPTIONAL_KEYS = 'matcher if args shell timeout statusMessage async asyncRewake onFailure watch'.split(
  ' ',
);
const KNOWN_KEYS = new Set([...OPTIONAL_KEYS, 'type', 'command', 'hooks', 'event']);
const OTHER_WORDS = new Map(
  Object.entries({
    when: 'if',
    condition: 'if',
    tool: 'matcher',
    tools: 'matcher',
    arguments: 'args',
    onerror: 'onFailure',
  }),
);

/** An unknown key may be a note or another tool's, so only one that resembles a missing key is reported. */
export function checkKeys({ nodes }: Hook): Finding[] {
  return [nodes.handler, groupOf(nodes.handler)].flatMap((owner) =>
    propertiesOf(owner).flatMap(({ name, key }): Finding[] => {
      const meant = KNOWN_KEYS.has(name) ? undefined : keyMeantBy(cut(name, 60));
      if (!meant || field(owner, meant) || field(nodes.handler, meant)) return [];
      const message = `"${cut(name, 60)}" is not a known key, so it is ignored. Did you mean "${meant}"?`;
      // Another word may come with another kind of value, such as a list or milliseconds.
      const isSlip = Math.abs(name.length - meant.length) <= 1 && field(owner, name)?.type !== 'array';
      const fix = isSlip ? { title: `Change to "${meant}"`, rewrite: meant } : undefined;
      return [{ severity: 'warning', at: key, message, fix }];
    }),
  );
}

function keyMeantBy(name: string): string | undefined {
  const plain = name.toLowerCase().replace(/[\s_-]/g, '');
  const letters = (word: string): string => word.toLowerCase().split('').sort().join('');
  if (/^[_$/#]|comment|note/i.test(name)) return undefined;
  return (
    OTHER_WORDS.get(plain) ??
    nearest(plain, OPTIONAL_KEYS) ??
    OPTIONAL_KEYS.find((key) => plain.startsWith(key.toLowerCase()) || letters(key) === letters(plain))
  );
}

function groupOf(handler: Node): Node | undefined {
  const property = handler.parent?.type === 'array' ? handler.parent.parent : handler.parent;
  const owner = property?.children?.[0]?.value === 'hooks' ? property.parent : undefined;
  // The file's root has a "hooks" too.
  return owner?.parent && owner;
}
