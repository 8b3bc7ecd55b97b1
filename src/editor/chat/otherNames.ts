import { isDeepStrictEqual } from 'node:util';
import type { Action, Tool } from '../../agent/tools/tool';
import type { ToolInput } from '../../api';
import type { HookSession } from '../../engine/session';
import { otherMcpNames } from '../../hooks/match/mcpNames';
import { patternsOf } from '../../hooks/sources/group';

/** Also puts each call to the guards that know the tool by another name. That name is a guess, so they cannot allow. */
export function guardedByOtherNames(tool: Tool, session: HookSession, signal: AbortSignal): Tool {
  async function refusalOf(tool_input: ToolInput): Promise<string | undefined> {
    for (const tool_name of otherMcpNames(tool.name, session.groupsFor().flatMap(patternsOf))) {
      const outcome = await session.fire({ hook_event_name: 'PreToolUse', tool_name, tool_input }, signal);
      if (outcome.decision === 'block' || outcome.decision === 'halt')
        return `A hook blocked this call: ${outcome.reason}`;
      if (outcome.updatedInput && !isDeepStrictEqual(outcome.updatedInput, tool_input))
        return `A hook wants this call made with the input ${JSON.stringify(outcome.updatedInput)}.`;
      if (outcome.decision === 'ask' && !(await session.confirm(outcome, signal)))
        return 'The user refused this call.';
    }
    return undefined;
  }

  return {
    ...tool,
    prepare(input, context): Action {
      const action = tool.prepare(input, context);
      let refusal: Promise<string | undefined> | undefined;
      const confirm = (): Promise<string | undefined> => (refusal ??= refusalOf(action.input));
      // A call is previewed if it needs approval, and confirmed if it does not.
      const preview: Action['preview'] = async () => {
        const reason = await confirm();
        if (reason !== undefined) throw new Error(reason);
        return action.preview?.();
      };
      return { ...action, confirm, preview };
    },
  };
}
