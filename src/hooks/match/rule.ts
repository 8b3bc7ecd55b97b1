// The syntax of a rule.
import { sameName } from './matcher';
import { fits } from './wildcard';

/** A permission rule: `Tool` or `Tool(pattern)`. */
export interface Rule {
  tool: string;
  pattern?: string;
}

export function parseRule(text: string): Rule | undefined {
  const [, tool, pattern] = /^([\w*.-]+)\s*(?:\((.*)\))?$/s.exec(text) ?? [];
  return tool === undefined ? undefined : { tool, pattern: pattern?.trim() };
}

/** Undefined if the rule covers every call of its tool. */
export function patternOf({ pattern }: Rule): string | undefined {
  return pattern && pattern !== '*' ? pattern : undefined;
}

/** `mcp__server` names all of a server's tools. */
export function namesTool(ruleTool: string, tool: string): boolean {
  if (ruleTool.includes('*')) return fits(ruleTool.split('*'), tool);
  return sameName(ruleTool, tool) || (/^mcp__(?!.*__)/.test(ruleTool) && tool.startsWith(`${ruleTool}__`));
}
