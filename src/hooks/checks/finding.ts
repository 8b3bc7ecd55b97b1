import type { Node } from 'jsonc-parser';
import type { HookFields } from '../edit';
import type { Hook, Problem } from '../hook';
import { field } from '../formats/document';

/** Something wrong with a hook that loads. An error is a hook that cannot do what it was written for. */
export interface Finding {
  severity: Problem['severity'];
  at: Node;
  message: string;
  /** `rewrite` is the text that takes the place of the string at `at`. */
  fix?: { title: string; change: HookFields } | { title: string; rewrite: string };
}

/** Where a file's hooks run. */
export interface Site {
  /** Empty when the project is not known. */
  folders: readonly string[];
  home: string;
  shareTranscript: boolean;
  pluginRoot?: string;
  /** Nothing shows whose file it is, so it may be a plugin's. */
  unplaced?: boolean;
}

export function fieldOf(hook: Hook, name: string): Node {
  return field(hook.nodes.handler, name) ?? hook.nodes.handler;
}

export function warningOn(hook: Hook, name: string, message: string, fix?: Finding['fix']): Finding {
  return { severity: 'warning', at: fieldOf(hook, name), message, fix };
}
