import type { ToolEvent } from '../events';
import type { Problem } from '../hook';
import { properToolName } from './matcher';
import { type Bases, pathMatches, routesTo } from './pathRule';
import { Call, parseRule } from './rule';

/** An entry of `permissions.deny` or `permissions.ask`. */
export interface PermissionRule {
  kind: 'deny' | 'ask';
  text: string;
  file: string;
  line: number;
}

/** A group's rules, with the folders that their paths start from. */
export interface RuleSet {
  rules: readonly PermissionRule[];
  /** Where a relative pattern starts: each of these is tried. */
  roots: readonly string[];
  /** Where a pattern with one leading `/` starts: each of these is tried. */
  anchors: readonly string[];
}

/** A rule that fits a call, or may. */
export interface Ruling {
  rule: PermissionRule;
  /** Why it cannot be told whether it fits, as the end of a sentence. Absent if it fits. */
  doubt?: string;
}

const ALSO_COVERS = new Map([
  ['Edit', ['Write']],
  ['Read', ['Glob', 'Grep']],
]);

/** The rules that concern a call. `bases.cwd` is where the call's own relative paths start. */
export function rulingsOn({ rules }: RuleSet, event: ToolEvent, bases: Bases): Ruling[] {
  const call = new Call(event.tool_name, event.tool_input, bases);
  return rules.flatMap((rule) => {
    const parsed = parseRule(rule.text);
    const tools = parsed ? [parsed.tool, ...(ALSO_COVERS.get(properToolName(parsed.tool)) ?? [])] : [];
    return tools.some((tool) => call.fits({ ...parsed, tool })) ? [{ rule }] : [];
  });
}

/** Gives a test of whether a search must leave a file out. It gets the file's path, and where its links lead. */
export function searchFilter(
  sets: readonly RuleSet[],
  tool: string,
  bases: Bases,
): (routes: string[]) => boolean {
  const patterns = sets
    .flatMap(({ rules }) => rules)
    .flatMap(({ text }) => {
      const rule = parseRule(text);
      return rule?.pattern && ['Read', tool].includes(properToolName(rule.tool)) ? [rule.pattern] : [];
    });
  return (routes) => patterns.some((pattern) => pathMatches(pattern, routes, bases));
}

/** The absolute paths that a call names, as far as they can be told. */
export function pathsNamedBy({ tool_input: input }: ToolEvent, bases: Bases): string[] {
  const file = input.file_path ?? input.notebook_path ?? input.path;
  return typeof file === 'string' ? routesTo(file, bases) : [];
}

/** Why a rule cannot be read (an error), or does not mean what it seems to (a warning). */
export function faultOfRule(text: string): Pick<Problem, 'severity' | 'message'> | undefined {
  return parseRule(text) ? undefined : { severity: 'error', message: `The rule "${text}" cannot be read.` };
}
