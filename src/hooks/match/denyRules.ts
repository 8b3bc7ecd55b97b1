import { memoize } from '../../base/values';
import type { Group } from '../sources/group';
import { properToolName } from './matcher';
import { type Call, parseRule, type Rule } from './rule';

interface DenyRule extends Rule {
  text: string;
  file: string;
  line: number;
}

/** As in Claude Code, a rule about editing covers writing, and one about reading covers searching. */
const ALSO_COVERS = new Map([
  ['Edit', ['Write']],
  ['Read', ['Glob', 'Grep']],
]);

/** The `permissions.deny` rules of a group. They only forbid, so they need no trust. */
const denyRulesOf = memoize((group: Group): DenyRule[] =>
  group.files.flatMap(({ path: file, content }) =>
    (content?.settings.denyRules ?? []).flatMap(({ rule: text, line }) => {
      const rule = parseRule(text);
      const tools = rule ? [rule.tool, ...(ALSO_COVERS.get(properToolName(rule.tool)) ?? [])] : [];
      return tools.map((tool) => ({ ...rule, tool, text, file, line }));
    }),
  ),
);

/** The path patterns that the rules forbid to a tool, for a search to leave out. */
export function deniedPaths(groups: Group[], tool: string): string[] {
  return groups
    .flatMap(denyRulesOf)
    .flatMap((rule) => (rule.pattern && properToolName(rule.tool) === tool ? [rule.pattern] : []));
}

/** Why the call is forbidden, if it is. */
export function denial(groups: Group[], call: Call): string | undefined {
  const rule = groups.flatMap(denyRulesOf).find((candidate) => call.fits(candidate));
  return rule && `The rule ${rule.text} under permissions.deny forbids this (${rule.file}:${rule.line}).`;
}
