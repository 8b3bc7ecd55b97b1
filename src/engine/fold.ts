// The last step of an event: turns what the plan and the hooks said into one outcome.
import { isDeepStrictEqual } from 'node:util';
import type { Notice, Outcome } from '../api';
import { kindOf, toolOf } from '../hooks/events';
import { commandLine, type Hook } from '../hooks/hook';
import { redactOutput, shownCommand } from '../hooks/redact';
import type { Answer } from './answer';
import type { Note } from './plan';
import type { EventRecord } from './run';

const STRONGEST_FIRST = ['halt', 'block', 'ask'] as const;
const WARNINGS: Note['kind'][] = ['failure', 'warning', 'withheld', 'message'];

export function fold({ plans, event, runs, notes: told, cancelled }: EventRecord): Outcome {
  // Guards that were cut short have not passed the step.
  const notes: Note[] =
    cancelled && kindOf(event).guards ? [...told, { kind: 'halt', text: 'The chat was cancelled.' }] : told;
  const textsOf = (wanted: string | undefined): string[] => [
    ...new Set(notes.flatMap(({ kind, text }) => (kind === wanted ? [text] : []))),
  ];
  const objection = STRONGEST_FIRST.find((kind) => textsOf(kind).length > 0);
  const isUnchecked =
    plans.some(({ guardMissing }) => guardMissing) ||
    runs.some(({ answer }) => answer.failure || answer.unclear);
  const allowed = runs.some(({ allows }) => allows === event) && !isUnchecked;

  return {
    decision: objection ?? (allowed ? 'allow' : 'proceed'),
    reason: textsOf(objection).join('\n'),
    context: textsOf('reminder'),
    updatedInput: (event !== plans[0]?.event && toolOf(event)?.tool_input) || null,
    warnings: notes.flatMap((note) => warningIn(noticeOf(note)) ?? []),
    runs: runs.map(({ placed, answer, result }) => ({
      command: commandLine(placed.hook),
      result: answer.result,
      exitCode: result.exitCode,
      ms: result.ms,
    })),
    // A later plan repeats the earlier ones.
    withheld: plans.flatMap(({ withheld }, index) =>
      withheld.filter(
        (hook) =>
          !plans.slice(0, index).some((one) => one.withheld.some((other) => isDeepStrictEqual(hook, other))),
      ),
    ),
  };
}

/** What a hook's run has to say, apart from its allow and its rewrite, which depend on the other hooks. */
export function notesOf(hook: Hook, answer: Answer, machineFault?: string): Note[] {
  const { result, decision, reason, context, failure, message, warnings } = answer;
  const { block, guards } = kindOf(hook.event);
  const objects = decision !== 'proceed' && decision !== 'allow';
  const inVain = decision === 'block' && !block;
  const said: [Note['kind'], string | false | undefined][] = [
    ['warning', result === 'cancelled' && 'The chat was cancelled, so the hook was ended.'],
    ['failure', decision === 'proceed' && failure],
    ...warnings.map((warning): ['warning', string] => ['warning', warning]),
    ['message', message],
    ['reminder', context],
    ['warning', inVain && `It objected, but ${hook.event} cannot be blocked: ${reason}`],
    [objects ? decision : 'warning', objects && !inVain && reason],
    // A guard that failed through no fault of its own has not passed the step.
    ['ask', guards && decision === 'proceed' && failure && machineFault],
  ];
  return said.flatMap(([kind, text]) => (text ? [{ kind, text, hook }] : []));
}

/** A note as callers outside the engine get it. */
export function noticeOf({ kind, text, hook }: Note): Notice {
  if (!hook) return { kind, text };
  const { event, condition, file, line } = hook;
  const rule = condition && redactOutput(condition.text);
  return { kind, text, hook: { event, command: shownCommand(hook), if: rule, file, line } };
}

/** The notice as an entry of an outcome's `warnings`, if it is one. */
export function warningIn({ kind, text, hook }: Notice): string | undefined {
  if (!WARNINGS.includes(kind)) return undefined;
  return hook ? `${hook.event} hook \`${hook.command}\`: ${text}` : text;
}
