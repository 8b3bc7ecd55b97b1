import type { Node } from 'jsonc-parser';
import type { HookFields } from '../edit/hookEdits';
import type { Hook, Problem } from '../hook';
import { field } from '../parse/document';

/** Something wrong with a hook that loads. An error is a hook that cannot do what it was written for. */
export interface Finding {
  severity: Problem['severity'];
  at: Node;
  message: string;
  fix?: { title: string; change: HookFields };
}

export function fieldOf(hook: Hook, name: string): Node {
  return field(hook.nodes.handler, name) ?? hook.nodes.handler;
}
