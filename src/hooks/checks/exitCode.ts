import { type Command, forEachChild, type SyntaxNode } from 'unbash';
import { guardKindOf, type Hook } from '../hook';
import { lineOfHook } from '../shell/hookLine';
import { parseShell, programName, type ShellLine, type SimpleCommand } from '../shell/line';
import { startedBy } from '../shell/started';
import { type Code, commandCode, EXIT_2, exitsWith2, holds } from './code';
import { type Finding, warningOn } from './finding';
import type { ScriptCode } from './scripts';
import { runsInBash } from './shell';

/** Keeps the walk quick, and its recursion shallow. */
const MAX_NODES = 1000;
/** A line without any of these ends as its first failure does. */
const MAY_LOSE = /[;|\n(`]|(?<![&>])&(?!&)|\bxargs\b/;
const JSON_REFUSAL = /decision\W{1,8}(?:deny|block|ask)\b/i;
const refusesInJson = holds(JSON_REFUSAL);

/** A guard that exits with 2, in a line that then exits with something else: `./guard.sh || true`. */
export function checkLostExit(hook: Hook, scripts: ScriptCode[]): Finding[] {
  const command = commandCode(hook);
  if (!guardKindOf(hook) || !MAY_LOSE.test(command.text) || !(hook.args || runsInBash(hook))) return [];
  const failsClosed = hook.onFailure === 'block';
  // A refusal in JSON needs no exit code.
  const guards = scripts.filter(
    (script) => (exitsWith2(script) || (failsClosed && scripts.length === 1)) && !refusesInJson(script),
  );
  const line = lineOfHook(hook);
  if ((guards.length === 0 && !exitsWith2(command)) || line.error || line.nodes.length > MAX_NODES) return [];

  const fates = fatesIn(line, command.text, failsClosed);
  const isLost = (starts: (simple: SimpleCommand) => boolean): boolean => {
    const runs = fates.filter(({ simple }) => starts(simple));
    return runs.length > 0 && runs.every(({ lost }) => lost);
  };
  const loser: Code | undefined =
    guards.find(({ fileName }) => isLost((simple) => startsFile(simple, fileName, line))) ??
    (!refusesInJson(command) && isLost(exitsInline) ? command : undefined);
  if (!loser) return [];
  const subject =
    loser === command ? 'The exit 2 in this command' : `${loser.name} blocks by its exit code, but that`;
  const message = `${subject} is lost, so the step goes ahead. A line exits as its last command does: remove the "|| …", "; …" or pipe after the guard, or pass its code on.`;
  return [warningOn(hook, 'command', message)];
}

function startsFile(simple: SimpleCommand, fileName: string, { commands }: ShellLine): boolean {
  const { program, scripts } = startedBy(simple);
  const assignments = commands.flatMap((other) => other.assignments);
  return [program, ...scripts].some((word) => {
    const variable = /^\$\{?(\w+)\}?$/.exec(word?.value ?? '')?.[1];
    return programName(assignments.find(({ name }) => name === variable)?.value ?? word) === fileName;
  });
}

function exitsInline(simple: SimpleCommand): boolean {
  const { inline } = startedBy(simple);
  if (inline) return !inline.shell && EXIT_2.test(inline.code.value);
  return programName(simple.words[0]) === 'exit' && simple.words[1]?.value === '2';
}

interface Fate {
  simple: SimpleCommand;
  /** Its failure does not become the hook's. */
  lost: boolean;
}

/** Follows each command's failure outwards. Where in doubt, it counts as passed on. */
function fatesIn(line: ShellLine, source: string, failsClosed: boolean): Fate[] {
  const stopsOnError = /(?:\bset|sh) +-[a-z]*e|errexit/.test(source);
  const keepsPipeStatus = /pipefail|PIPESTATUS/.test(source);
  const fates: Fate[] = [];

  /** Whether the code that follows a failure may still block. */
  const mayBlock = (node: SyntaxNode): boolean => {
    if (node.type === 'Command' && node.name?.value === 'exit')
      return !(failsClosed ? ['0'] : ['0', '1']).includes(node.args[0]?.text ?? '');
    if (node.type === 'Word') return JSON_REFUSAL.test(node.value) || EXIT_2.test(node.value);
    let found = false;
    forEachChild(node, (child) => void (found ||= mayBlock(child)));
    return found;
  };

  /** `lost` is about the node's own status, and `exitLost` about that of the shell which it runs in. */
  const visit = (node: SyntaxNode, lost: boolean, exitLost: boolean): void => {
    switch (node.type) {
      case 'Script':
      case 'CompoundList': {
        const shellLost = node.type === 'Script' ? lost : exitLost;
        const lastBlocker = node.commands.findLastIndex(mayBlock);
        return node.commands.forEach((statement, index) => {
          const isLast = index === node.commands.length - 1;
          const dropped = stopsOnError || index < lastBlocker ? shellLost : !isLast || lost;
          const background = statement.background === true && !/\bwait\b/.test(source);
          visit(statement, background || dropped, background || shellLost);
        });
      }
      case 'AndOr':
        return node.commands.forEach((part, index) => {
          const fallback = node.operators.indexOf('||', index) + 1;
          const rest = node.commands.slice(fallback);
          visit(part, fallback === 0 ? lost : exitLost || !rest.some(mayBlock), exitLost);
        });
      case 'Pipeline':
        return node.commands.forEach((stage, index) => {
          const rest = node.commands.slice(index + 1);
          const dropped = lost || (rest.length > 0 && !keepsPipeStatus && !rest.some(mayBlock));
          visit(stage, dropped, node.commands.length > 1 ? dropped : exitLost);
        });
      case 'If':
        return forEachChild(node, (child) =>
          visit(child, child === node.clause ? exitLost || !mayBlock(node) : lost, exitLost),
        );
      case 'Function':
        return undefined;
      case 'Command':
        return visitCommand(node, lost, exitLost);
      default:
        return forEachChild(node, (child) => visit(child, lost, node.type === 'Subshell' ? lost : exitLost));
    }
  };

  const visitCommand = (node: Command, lost: boolean, exitLost: boolean): void => {
    // Only a bare assignment takes on the status of a substitution.
    forEachChild(node, (child) => visit(child, lost || node.name !== undefined, exitLost));
    const written = [node.name, ...node.args].map((word) => word?.text).join(' ');
    const simple = line.commands.find(({ words }) => words.map(({ text }) => text).join(' ') === written);
    if (!simple) return;
    const program = programName(simple.words[0]);
    // xargs turns every failure into 123.
    const dropped = /^(exit|exec)$/.test(program) ? exitLost : lost || (program === 'xargs' && !failsClosed);
    fates.push({ simple, lost: dropped });
    const { inline } = startedBy(simple);
    const inner = inline?.shell ? parseShell(inline.code.value).nodes[0] : undefined;
    if (inner && program !== 'eval') visit(inner, dropped, dropped);
  };

  if (line.nodes[0]) visit(line.nodes[0], false, false);
  return fates;
}
