import type { Node } from 'jsonc-parser';
import { hash } from '../base/hash';
import { quoteWord } from '../base/text';
import { memoize } from '../base/values';
import type { Shell } from '../process/runner';
import { kindOf } from './events';

/** What decides whether a hook applies to an event. */
export interface Trigger {
  event: string;
  /** Empty for every call. */
  matcher: string;
  /** The `if` field: a permission rule, or text to find in the tool's input. */
  condition?: { kind: 'rule' | 'substring'; text: string };
}

/** Every field that affects what a hook does. Trust covers exactly these. */
export interface Behaviour extends Trigger {
  command: string;
  /** Present, even if empty, for a hook that runs without a shell. */
  args?: string[];
  shell: Shell;
  timeoutMs: number;
  statusMessage?: string;
  async: boolean;
  onFailure: 'continue' | 'block';
  /** Globs of further files whose content needs approval. */
  watch?: string[];
  /** Stdin also carries `toolName` and `toolInput`. */
  camelCaseInput?: boolean;
  /** Every non-zero exit blocks, with all output as the reason. */
  anyExitBlocks?: boolean;
}

export interface Hook extends Behaviour {
  file: string;
  line: number;
  /** Where it is written, for squiggles and edits. The matcher is often on the enclosing group. */
  nodes: { handler: Node; event: Node; matcher?: Node };
}

/** A guard that did not load. What could not be read of it is taken to fit every step. */
export interface LostGuard extends Partial<Trigger> {
  /** It has `onFailure: "block"`. */
  mustRun?: boolean;
}

export interface Problem {
  severity: 'error' | 'warning';
  file: string;
  line: number;
  message: string;
  span?: { offset: number; length: number };
  /** A hook that the author wrote is not loaded, which a chat must mention. */
  dropsHooks?: boolean;
  /** What can be told of the guards that are lost with it. */
  lostGuards?: LostGuard[];
  /** `apply` gives the whole text of the repaired file. */
  fix?: { title: string; apply(): string };
}

/** Stored trust holds signatures of these, in this order. The list must never change. */
const FIRST_FIELDS = `event matcher condition command args shell timeoutMs statusMessage async onFailure
  camelCaseInput anyExitBlocks`.split(/\s+/);
const PLACE_FIELDS = ['file', 'line', 'nodes'] satisfies Exclude<keyof Hook, keyof Behaviour>[];

/** Any further field is signed by name, and only where it is set, so adding one voids no grant. */
export const signatureOf = memoize((hook: Behaviour): string => {
  const fields = new Map<string, unknown>(Object.entries(hook));
  const first = FIRST_FIELDS.map((name) => fields.get(name));
  for (const name of [...FIRST_FIELDS, ...PLACE_FIELDS]) fields.delete(name);
  const further = [...fields].filter(([, value]) => value !== undefined).sort(([a], [b]) => (a < b ? -1 : 1));
  return hash(JSON.stringify([...first, ...further]));
});

/** What a step comes to when the hook cannot check it. Undefined for a hook that guards nothing. */
export function guardKindOf(hook: Behaviour): 'ask' | 'block' | undefined {
  if (!kindOf(hook.event).guards || hook.async) return undefined;
  return hook.onFailure === 'block' ? 'block' : 'ask';
}

/** The command with its arguments, quoted so that their boundaries show. */
export function commandLine({ command, args }: Pick<Behaviour, 'command' | 'args'>): string {
  return args ? [command, ...args].map(quoteWord).join(' ') : command;
}
