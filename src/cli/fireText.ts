import type { Outcome, RunSummary } from '../api';
import { hooksOf, type Group } from '../hooks/sources/group';
import { shownCommand } from '../hooks/redact';
import { visibleLine } from '../hooks/text';
import { hookLine } from '../trust/review';
import { indent } from './terminal';

export function outcomeLines(outcome: Outcome): string[] {
  const { decision, reason, context, updatedInput, warnings, runs, withheld } = outcome;
  return [
    reason ? labelled(decision, reason) : decision,
    ...context.map((reminder) => labelled('reminder', reminder)),
    ...(updatedInput ? [`updated input: ${JSON.stringify(updatedInput)}`] : []),
    ...runs.map(runLine),
    ...withheld.map((hook) => visibleLine(`withheld (${hook.reason}): ${hook.command} (${hook.file})`)),
    ...warnings.map((warning) => labelled('warning', warning)),
  ];
}

export function fullAccessLines(group: Group): string[] {
  return [
    `Full access: these hooks of ${visibleLine(group.path)} run without your trust, where they match:`,
    ...indent(hooksOf(group).map(({ hook }) => hookLine(hook))),
  ];
}

function runLine({ command, result, exitCode, ms }: RunSummary): string {
  const exit = exitCode === null ? '' : `exit ${exitCode}, `;
  return `hook: ${shownCommand({ command })} (${result}, ${exit}${ms} ms)`;
}

/** Further lines are indented, so that a hook's text cannot pass for a line of Hookline's. */
function labelled(label: string, text: string): string {
  return `${label}: ${text.replaceAll('\n', '\n  ')}`;
}
