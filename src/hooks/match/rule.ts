import type { ToolInput } from '../../api';
import { memoize } from '../../base/values';
import { commandMatches, commandPlainlyFits } from './commandRule';
import { sameName } from './matcher';
import { pathMatches, routesTo, type Bases } from './pathRule';

/** A permission rule: `Tool` or `Tool(pattern)`. */
export interface Rule {
  tool: string;
  pattern?: string;
}

export function parseRule(text: string): Rule | undefined {
  const [, tool, pattern] = /^([\w*.-]+)\s*(?:\((.*)\))?$/s.exec(text) ?? [];
  return tool === undefined ? undefined : { tool, pattern: pattern?.trim() };
}

/** One tool call, with what is costly to work out about it done once for all rules. */
export class Call {
  private routes?: string[];

  constructor(
    readonly tool: string,
    readonly input: ToolInput,
    private readonly bases: Bases,
  ) {}

  fits({ tool, pattern }: Rule): boolean {
    if (!namesTool(tool, this.tool)) return false;
    if (!pattern || pattern === '*') return true;

    const { command, file_path, notebook_path, path } = this.input;
    if (typeof command === 'string') return commandMatches(pattern, commandOf(this));
    const searches = this.tool === 'Glob' || this.tool === 'Grep';
    const file = file_path ?? notebook_path ?? path;
    // A pattern that cannot be held against this input errs on the side of running the hook.
    if (typeof file !== 'string') return !searches;
    // A search of a folder reaches what is in it, so `secrets/**` covers a search of `secrets`.
    this.routes ??= (searches ? [file, `${file}/*`] : [file]).flatMap((name) => routesTo(name, this.bases));
    return pathMatches(pattern, this.routes, this.bases);
  }

  /** Stricter than `fits`: nothing that the call does is left out by the rule. */
  plainlyFits({ tool, pattern }: Rule): boolean {
    if (!namesTool(tool, this.tool)) return false;
    if (!pattern || pattern === '*') return true;
    const { command, file_path, notebook_path, path } = this.input;
    if (typeof command === 'string') return commandPlainlyFits(pattern, command);
    const file = file_path ?? notebook_path ?? path;
    if (typeof file !== 'string') return false;
    return routesTo(file, this.bases).every((route) => pathMatches(pattern, [route], this.bases));
  }

  plainlyContains(text: string): boolean {
    const { command } = this.input;
    return typeof command === 'string' ? commandPlainlyFits(`*${text}*`, command) : this.contains(text);
  }

  contains(text: string): boolean {
    const holds = (value: unknown): boolean =>
      typeof value === 'object' && value !== null
        ? Object.values(value).some(holds)
        : String(value).includes(text);
    return holds(this.input);
  }
}

const commandOf = memoize((call: Call) => ({ command: String(call.input.command) }));

function namesTool(ruleTool: string, tool: string): boolean {
  if (ruleTool.endsWith('*')) return tool.startsWith(ruleTool.slice(0, -1));
  return sameName(ruleTool, tool) || (/^mcp__(?!.*__)/.test(ruleTool) && tool.startsWith(`${ruleTool}__`));
}
