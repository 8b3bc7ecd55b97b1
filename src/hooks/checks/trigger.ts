import { nearest } from '../../base/spelling';
import { isFired, isToolEvent, kindOf } from '../events';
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
import { fieldOf, type Finding } from './finding';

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
  if (!isToolEvent(event) && !subjects) {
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
    return never('it is not an expression. Give names such as "Edit|Write", and put conditions in "if".');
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
  if (
    (tool === 'Bash' ? /^(\w+)\b[^|]*\*\|\1\b/ : /\{.*,.*\}|\|/).test(rule.pattern ?? '') &&
    CORE_TOOLS.includes(tool)
  ) {
    return never(
      'a rule has no alternatives, so "|" and "{a,b}" stand for themselves. Repeat the hook for each.',
    );
  }
  if (tool !== 'Bash' && /^\/(home|Users|etc|tmp|var|root)\/[^*]+\//.test(rule.pattern ?? '')) {
    const message = 'In a rule, "/" starts at the project folder. An absolute path starts with "//".';
    return [{ severity: 'warning', at: fieldOf(hook, 'if'), message }];
  }
  // Claude Code has several names for some of these.
  if (OTHER_TOOLS.includes(tool)) return [];
  if (CORE_TOOLS.includes(tool))
    return testMatcher(matcher, tool)
      ? []
      : never(`"if" is about ${tool}, which the matcher "${matcher}" leaves out.`);
  const guess = nearest(tool, CORE_TOOLS);
  return guess ? never(`no tool is named "${tool}". Did you mean "${guess}"?`) : [];
}
