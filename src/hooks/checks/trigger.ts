import { nearest } from '../../base/spelling';
import { memoize } from '../../base/values';
import { isFired, isToolEvent, kindOf } from '../events';
import { formatOfPath, isClaudeCode } from '../formats/table';
import type { Hook } from '../hook';
import {
  compileMatcher,
  CORE_TOOLS,
  properToolName,
  sameName,
  slowMatcherMessage,
  testMatcher,
} from '../match/matcher';
import { parseRule } from '../match/rule';
import { fieldOf, type Finding, warningOn } from './finding';

/** Tools of Claude Code and Copilot that are close in spelling to Hookline's, or often named in rules. */
const OTHER_TOOLS =
  'MultiEdit NotebookEdit NotebookRead Task Agent Skill TodoWrite WebFetch WebSearch LS LSP PowerShell BashOutput'.split(
    ' ',
  );
const TOOLS = [...CORE_TOOLS, ...OTHER_TOOLS];

/** Beyond this, reading a matcher for what its author meant would take too long. */
const MAX_MATCHER_CHARS = 2000;
const LONG_TOOL_NAME = 'mcp__a_server__a_tool_with_a_long_name';

export function checkMatcher(hook: Hook): Finding[] {
  const { event, matcher: text } = hook;
  const at = hook.nodes.matcher;
  if (!at || !isFired(event) || text.length > MAX_MATCHER_CHARS || /^(|\*|\.\*)$/.test(text)) return [];
  const never = (why: string, fix?: Finding['fix']): Finding[] => [
    { severity: 'error', at, message: `The matcher "${text}" never matches: ${why}`, fix },
  ];

  const subjects = kindOf(event).subject?.values;
  if (!kindOf(event).subject) {
    const fix = { title: 'Remove the matcher', change: { matcher: '' } };
    return [
      {
        severity: 'warning',
        at,
        message: `${event} ignores the matcher "${text}", so this hook runs every time.`,
        fix,
      },
    ];
  }

  if (/^\||\|\||\|$/.test(text) && testMatcher(text, '') === true) {
    const message = `The matcher "${text}" matches every ${subjects ? 'event' : 'tool'}: it is read as a regular expression, not as a condition, and an empty choice beside a "|" fits anything. Give names such as "${subjects?.slice(0, 2).join('|') ?? 'Edit|Write'}".`;
    return [{ severity: 'warning', at, message }];
  }

  // Any name may be a subagent's, or a kind of notification.
  if (!isToolEvent(event) && !subjects) return [];

  const [, tool] =
    /(?:^|[|,]\s*)([A-Za-z]+)\s*\((?!\?)[^)]*[\s:/*.][^)]*\)/.exec(text) ??
    /^(Bash)\([a-z-]+\)$/.exec(text) ??
    [];
  if (tool && !subjects && TOOLS.includes(properToolName(tool)) && !testMatcher(text, properToolName(tool))) {
    const movable = parseRule(text) && !hook.condition && !/\)\s*[|,]/.test(text);
    const fix = { title: 'Move the rule to "if"', change: { matcher: tool, if: text } };
    const message = `The matcher "${text}" never matches ${tool}: a matcher sees only the tool's name. A rule like this belongs in "if".`;
    return [{ severity: 'error', at, message, fix: movable ? fix : undefined }];
  }
  if (/==|!=|&&| (matches|contains|and|or) /i.test(text)) {
    const why = 'it is not an expression. Give names such as "Edit|Write", and put conditions in "if".';
    return (subjects ?? TOOLS).some((subject) => testMatcher(text, subject))
      ? [{ severity: 'warning', at, message: `A part of the matcher "${text}" never matches: ${why}` }]
      : never(why);
  }

  const matcher = compileMatcher(text);
  if (matcher.kind === 'invalid') return never(`it is not a valid regular expression (${matcher.cause}).`);
  if (subjects) {
    return subjects.some((subject) => testMatcher(text, subject))
      ? []
      : never(`${event} is matched against ${subjects.join(', ')}.`);
  }
  if (matcher.kind === 'names') return matcher.names.flatMap((name) => checkToolName(name, hook, at));
  if (matcher.kind !== 'regex') return [];

  if (/^[^|]*(\\\.[a-z]{1,5}\$?$|\/)/.test(text))
    return never('it sees the tool\'s name, not a file. Put a rule such as "Edit(*.ts)" in "if".');
  if (!/[([?]|\s\*/.test(text) && text.split('|').every((choice) => /[\s:]/.test(choice)))
    return never(
      'it sees only the tool\'s name, which has no space or colon. Put a rule such as "Bash(git *)" in "if".',
    );
  testMatcher(text, LONG_TOOL_NAME);
  return matcher.slowOn === undefined
    ? []
    : [{ severity: 'warning', at, message: slowMatcherMessage(matcher.slowOn) }];
}

function checkToolName(name: string, hook: Hook, at: Finding['at']): Finding[] {
  const suggest = (better: string, why: string): Finding[] => [
    {
      severity: 'warning',
      at,
      message: `${why} Did you mean "${better}"?`,
      fix: { title: `Change to "${better}"`, change: { matcher: hook.matcher.replace(name, () => better) } },
    },
  ];
  if (/\s/.test(name))
    return suggest(name.split(/\s+/).join('|'), `No tool is named "${name}": names are separated by "|".`);
  if (/^(all|any|always)$/i.test(hook.matcher)) return suggest('*', `No tool is named "${name}".`);
  if (/^mcp__((?!__).)*(__)?$/.test(name)) {
    const better = name === 'mcp__' ? 'mcp__.*' : `${name.replace(/__$/, '')}__.*`;
    return suggest(better, `"${name}" is compared with a tool's whole name, so it matches none.`);
  }
  const known = TOOLS.some((tool) => sameName(tool, name));
  const guess = known ? undefined : nearest(name, CORE_TOOLS);
  return guess ? suggest(guess, `No tool is named "${name}".`) : [];
}

export function checkCondition(hook: Hook): Finding[] {
  const { event, condition, matcher } = hook;
  if (!condition) return [];
  const never = (why: string, fix?: Finding['fix']): Finding[] => [
    { severity: 'error', at: fieldOf(hook, 'if'), message: `This hook never runs: ${why}`, fix },
  ];
  if (!isToolEvent(event)) {
    return never(`"if" is about a tool call, and ${event} has none.`, {
      title: 'Remove "if"',
      change: { if: undefined },
    });
  }
  if (condition.kind === 'substring') return [];

  const rule = parseRule(condition.text);
  if (!rule || (rule.pattern === undefined && /^[a-z-]+$/.test(properToolName(rule.tool)))) {
    return never(`"if" takes a rule such as "Bash(git push *)", not "${condition.text}".`);
  }
  if (/\)\s*(\|+|,|&&|or)\s*[A-Z]\w+\(/.test(condition.text))
    return never('"if" takes one rule. Repeat the hook for each.');
  const tool = properToolName(rule.tool);
  const alternatives = tool === 'Bash' ? /^(\w+)\b[^|]*\*\|\1\b/ : /\|/;
  if (CORE_TOOLS.includes(tool) && alternatives.test(rule.pattern ?? ''))
    return never('a rule has no alternatives with "|", which stands for itself. Repeat the hook for each.');
  if (tool !== 'Bash' && /^\/(home|Users|etc|tmp|var|root)\/[^*]+\//.test(rule.pattern ?? '')) {
    const message = 'In a rule, "/" starts at the project folder. An absolute path starts with "//".';
    return [{ severity: 'warning', at: fieldOf(hook, 'if'), message }];
  }
  // Claude Code has several names for some of these.
  if (OTHER_TOOLS.includes(tool)) return [];
  if (CORE_TOOLS.includes(tool)) {
    if (!testMatcher(matcher, tool))
      return never(`"if" is about ${tool}, which the matcher "${matcher}" leaves out.`);
    const hasBraces = tool !== 'Bash' && /\{.*,.*\}/.test(rule.pattern ?? '');
    const message = 'Hookline reads "{a,b}" as a choice, but Claude Code does not. Repeat the hook for each.';
    return hasBraces && isClaudeCode(formatOfPath(hook.file)) ? [warningOn(hook, 'if', message)] : [];
  }
  const guess = nearest(tool, CORE_TOOLS);
  return guess ? never(`no tool is named "${tool}". Did you mean "${guess}"?`) : [];
}

function toolOfCondition({ condition }: Hook): string | undefined {
  const rule = condition?.kind === 'rule' ? parseRule(condition.text) : undefined;
  return rule && properToolName(rule.tool);
}

/** A tool is seen to by another hook of the same group, or by the same command in another group. */
function coverKeys({ event, command, nodes }: Hook, tool: string | undefined): string[] {
  return [`${tool} group ${nodes.matcher?.offset}`, `${tool} ${event} ${command}`];
}

const coveredIn = memoize(
  (hooks: readonly Hook[]): Set<string> =>
    new Set(hooks.flatMap((hook) => coverKeys(hook, toolOfCondition(hook)))),
);

/** Tools that the matcher names, and that the hook's `if` keeps it from ever seeing. */
export function checkLeftOutTools(hook: Hook, hooksOfFile: readonly Hook[]): Finding[] {
  const { event, matcher } = hook;
  const tool = toolOfCondition(hook);
  if (!tool || !isToolEvent(event) || sameName(matcher, tool)) return [];
  const words = matcher.slice(0, MAX_MATCHER_CHARS).split(/\W+/).map(properToolName);
  const leftOut = CORE_TOOLS.filter(
    (other) =>
      other !== tool &&
      words.includes(other) &&
      testMatcher(matcher, other) &&
      !coverKeys(hook, other).some((key) => coveredIn(hooksOfFile).has(key)),
  );
  if (leftOut.length === 0 || !testMatcher(matcher, tool)) return [];
  const message = `This hook never runs for ${leftOut.join(' or ')}, which the matcher names: "if" is only about ${tool}. Repeat the hook with a rule for each tool.`;
  return [warningOn(hook, 'if', message)];
}
