import { isDeepStrictEqual } from 'node:util';
import type { Outcome, Session, ToolInput, ToolOutcome } from '../api';
import { messageOf } from '../base/errors';
import { cutMiddle, shortLine } from '../base/text';
import type { AccessPolicy } from './accessPolicy';
import type { ModelCall } from './model';
import { Mismatch } from './tools/textFile';
import { type Action, MAX_OUTPUT, type Tool, type ToolContext } from './tools/tool';
import type { AgentUi, Step } from './ui';

export interface CallScope {
  session: Session;
  tools: readonly Tool[];
  context: ToolContext;
  policy: AccessPolicy;
  ui: AgentUi;
  signal: AbortSignal;
}

interface CallReport {
  /** The call's result, for the model. */
  text: string;
  fromHooks: string[];
  halted: boolean;
}

const LEADS: Record<Step['end'], string> = {
  ran: '',
  failed: 'Error: ',
  blocked: 'A hook blocked this call: ',
  refused: 'Not run: ',
  cancelled: 'The user cancelled this call. ',
};

const USER_REFUSED = 'The user refused this call.';

/** Takes one call of the model through validation, hooks, approval and the tool. */
export async function performCall(call: ModelCall, scope: CallScope): Promise<CallReport> {
  const { session, context, ui, signal } = scope;
  let summary = '';
  let output = '';
  let rewrite = '';
  const besides: Omit<CallReport, 'text'> = { fromHooks: [], halted: false };
  let outcome: Omit<ToolOutcome, 'input'>;
  try {
    const tool = findTool(scope.tools, call.name);
    const asked = tool.prepare(call.input, context);
    summary = asked.summary;
    // One action for each input, as it remembers what the user was shown.
    let latest = { input: asked.input, action: asked };
    const prepareFinal = (input: ToolInput): Action => {
      if (isDeepStrictEqual(input, latest.input)) return latest.action;
      rewrite = `A hook changed the input of this call to ${cutMiddle(JSON.stringify(input), 2000)}\n\n`;
      latest = { input, action: tool.prepare(input, context) };
      summary = latest.action.summary;
      return latest.action;
    };
    const tool_name = tool.hookName ?? tool.name;
    const putToHooks = async (tool_input: ToolInput): Promise<Outcome> => {
      const answer = await session.fire(
        { hook_event_name: 'PermissionRequest', tool_name, tool_input },
        signal,
      );
      besides.halted = answer.decision === 'halt';
      return answer;
    };
    // Only `approve` can make the call runnable. What goes wrong there is the tool's failure, not a refusal.
    let approved: Action | Error = new Error('The call was not approved.');
    outcome = await session.runTool(
      {
        id: call.id,
        name: tool_name,
        input: asked.input,
        preview: (input) => diffForHookQuestion(prepareFinal(input), scope),
        async approve(input, clearedBy) {
          try {
            const action = prepareFinal(input);
            const refusal =
              (await passOtherGuards(tool, action, scope, besides)) ??
              (await seekApproval(action, clearedBy !== undefined, scope, () => putToHooks(input)));
            if (refusal === undefined) approved = action;
            return refusal;
          } catch (error) {
            approved = new Error(messageOf(error));
            return undefined;
          }
        },
        async run() {
          if (approved instanceof Error) throw approved;
          signal.throwIfAborted();
          ui.progress?.(`${call.name} ${shortLine(summary)}`);
          const result = await approved.run(signal);
          output = result.text;
          return result.response;
        },
      },
      signal,
    );
  } catch (error) {
    outcome = { status: 'failed', reason: messageOf(error), context: [] };
  }

  const end = signal.aborted && outcome.status !== 'ran' ? 'cancelled' : outcome.status;
  const reason = end === 'ran' ? '' : outcome.reason;
  ui.step({ tool: shortLine(call.name), summary: shortLine(summary), end, reason: shortLine(reason) });
  return {
    text: rewrite + LEADS[end] + cutMiddle(end === 'ran' ? output || '(no output)' : reason, MAX_OUTPUT),
    fromHooks: [...besides.fromHooks, ...outcome.context],
    halted: besides.halted || outcome.halt !== undefined,
  };
}

function findTool(tools: readonly Tool[], name: string): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  throw new Error(
    `There is no tool named ${name}. Use one of: ${tools.map((each) => each.name).join(', ')}.`,
  );
}

/** Gives the reason if a guard on one of the tool's other names refuses. What else they say goes into `report`. */
async function passOtherGuards(
  tool: Tool,
  { input: tool_input, effect }: Action,
  { session, policy, signal }: CallScope,
  report: Omit<CallReport, 'text'>,
): Promise<string | undefined> {
  for (const tool_name of tool.otherHookNames?.() ?? []) {
    const permission = policy.check(effect, true);
    if (permission.kind === 'refuse') return permission.reason;
    const outcome = await session.fire({ hook_event_name: 'PreToolUse', tool_name, tool_input }, signal);
    // Confirming can update the outcome.
    const isRefused = outcome.decision === 'ask' && !(await session.confirm(outcome, signal));
    report.fromHooks.push(...outcome.context);
    report.halted = outcome.decision === 'halt';
    if (outcome.decision === 'block' || report.halted) return LEADS.blocked + outcome.reason;
    if (isRefused) return USER_REFUSED;
    if (outcome.updatedInput && !isDeepStrictEqual(outcome.updatedInput, tool_input))
      return `A hook wants this call made with the input ${JSON.stringify(outcome.updatedInput)}.`;
  }
  return undefined;
}

/** Throws if the action is bound to be refused or to fail, whatever the user answers. */
async function diffForHookQuestion(
  action: Action,
  { policy, context }: CallScope,
): Promise<string | undefined> {
  const permission = policy.check(action.effect, true);
  if (permission.kind === 'refuse') throw new Error(permission.reason);
  const preview = await action.preview?.().catch((error: unknown) => {
    // The model could otherwise probe a guarded file, and the user would never hear of it.
    const tellsTooMuch =
      (permission.kind === 'ask' && permission.beyondFolder) ||
      (error instanceof Mismatch && !context.seen.has(error.file));
    if (!tellsTooMuch) throw error;
    return undefined;
  });
  return preview?.language === 'diff' ? preview.text : undefined;
}

/** Gives the reason for a refusal. Throws, without troubling the user, if the action is bound to fail. */
async function seekApproval(
  action: Action,
  cleared: boolean,
  scope: CallScope,
  putToHooks: () => Promise<Outcome>,
): Promise<string | undefined> {
  const permission = scope.policy.check(action.effect, cleared);
  if (permission.kind === 'go') return action.confirm?.(scope.signal);
  if (permission.kind === 'refuse') return permission.reason;

  const { question, beyondFolder } = permission;
  const preview = await action.preview?.().catch((error: unknown) => {
    // Even the error would tell the model something about a file that it may not read yet.
    if (!beyondFolder) throw error;
    return undefined;
  });
  const { decision, reason } = await putToHooks();
  if (decision === 'block' || decision === 'halt')
    return `A hook refused this call in the user's place: ${reason}`;
  // Some approvals are the user's alone, whatever a hook allows.
  if (decision === 'allow' && scope.policy.check(action.effect, true).kind === 'go')
    return action.confirm?.(scope.signal);
  const notice = { message: `@hookline asks: ${question.title}`, notification_type: 'permission_prompt' };
  void scope.session.fire({ hook_event_name: 'Notification', ...notice }, scope.signal);
  const answer = await scope.ui.ask(preview ? { ...question, code: preview } : question, scope.signal);
  if (answer === 'refuse' || scope.signal.aborted) return USER_REFUSED;
  if (answer === 'always' && question.always) scope.policy.extend(action.effect);
  return undefined;
}
