import type { Tool } from '../../agent/tools/tool';
import type { HookSession } from '../../engine/session';
import { otherMcpNames } from '../../hooks/match/mcpNames';
import { patternsOf } from '../../hooks/sources/group';

/** The names are looked up at each call, since the guards can change during a turn. */
export function withOtherNames(tool: Tool, session: HookSession): Tool {
  return { ...tool, otherHookNames: () => otherMcpNames(tool.name, session.groupsFor().flatMap(patternsOf)) };
}
