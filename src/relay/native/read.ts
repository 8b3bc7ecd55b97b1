// Reads one file of hooks by its agent's rules.
import { getNodeValue, type Node } from 'jsonc-parser';
import type { FileContent } from '../../base/fileCache';
import { hash } from '../../base/hash';
import { nearest } from '../../base/spelling';
import { count, cut, visibleLine } from '../../base/text';
import { memoize } from '../../base/values';
import { looksLikeMilliseconds } from '../../hooks/checks/fields';
import { matcherLabel } from '../../hooks/describe';
import { canonicalEvent } from '../../hooks/events';
import { type Document, field, itemsOf, propertiesOf, stringOf } from '../../hooks/formats/document';
import { commandLine, type Hook } from '../../hooks/hook';
import { DEFAULT_TIMEOUT_MS, MAX_HOOKS_PER_FILE } from '../../hooks/limits';
import { compileMatcher } from '../../hooks/match/matcher';
import { shownCommand } from '../../hooks/redact';
import type { OwnHooks } from './rules';
import { treeOf } from './tree';

export interface NativeHook {
  /** As written. */
  event: string;
  matcher: string;
  /** For a hook of another type, that type and its prompt or address. Not redacted. */
  command: string;
  line: number;
  /** A command hook as the script checks take it, with the folder that it names to start in. */
  runs?: { hook: Hook; at: Node; cwd?: string };
}

export interface NativeContent {
  document: Document;
  /** False when a fault in the file as a whole hides its hooks. */
  readable: boolean;
  hooks: NativeHook[];
  /** Covers every field of every hook, and no whitespace, comment or other setting. */
  fingerprint: string;
}

/** Up to here, a timeout in milliseconds was more likely meant as seconds. */
const LIKELY_SECONDS = 300;

/** A hook as text to show: bounded, without secrets, and with nothing invisible. */
export const shownHook = memoize((hook: NativeHook): Omit<NativeHook, 'runs'> => ({
  event: visibleLine(cut(hook.event, 60)),
  matcher: visibleLine(cut(matcherLabel(hook), 200)),
  command: shownCommand(hook),
  line: hook.line,
}));

export function readNative(agent: OwnHooks, file: string, content: FileContent): NativeContent {
  const { document, root, fault, refused } = treeOf(file, content, agent.takes);
  const reader = new Reader(agent, document);
  const hooks = root ? reader.file(root) : [];
  const excess = hooks.length > MAX_HOOKS_PER_FILE;
  if (fault) document.drop(fault.span, fault.message);
  if (excess && root) {
    document.problems.length = 0;
    document.drop(root, `The file has more than ${count(MAX_HOOKS_PER_FILE, 'hook')}.`);
  } else if (refused && hooks.length > 0)
    document.warn(
      refused.at,
      `${agent.name} cannot read a file with ${refused.what}, so these hooks do not run.`,
    );
  const fingerprint = hash(JSON.stringify(reader.written));
  return { document, readable: !fault && !excess, hooks: excess ? [] : hooks, fingerprint };
}

function quoted(text: string): string {
  return `"${cut(text, 60)}"`;
}

function lookUp<T>(table: Record<string, T> | undefined, key: string): T | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}

class Reader {
  readonly written: unknown[] = [];

  constructor(
    private readonly agent: OwnHooks,
    private readonly document: Document,
  ) {}

  file(root: Node): NativeHook[] {
    const { agent, document } = this;
    const map = field(root, 'hooks');
    for (const { name, key } of propertiesOf(root)) {
      if (agent.events.includes(name)) document.drop(key, `${quoted(name)} belongs inside "hooks".`);
      else if (!map && nearest(name, ['hooks']) && name !== 'hooks')
        document.drop(key, `${agent.name} does not read ${quoted(name)}. Did you mean "hooks"?`);
      else if (document.file.endsWith('.json') && agent.onlyKeys?.includes(name) === false)
        document.drop(key, `${agent.name} skips a file that has the key ${quoted(name)}.`);
    }
    // A list beside the hook files may be a script's data.
    const misshapen = map ?? (/"(hooks|command|bash)"/.test(document.text) ? root : undefined);
    if (misshapen && misshapen.type !== 'object')
      document.drop(misshapen, `${agent.name} takes "hooks" as an object with a list for each event.`);

    const hooks = propertiesOf(map).flatMap(({ name, key, value }) => {
      if (agent.notEvents?.includes(name)) return [];
      if (!agent.events.includes(name)) document.drop(key, this.unknownEvent(name));
      else if (value.type !== 'array' && value.type !== 'null') document.drop(key, `"${name}" takes a list.`);
      return itemsOf(value).flatMap((entry) => this.entry(key, entry));
    });
    const version = field(root, 'version');
    const isWrong = version ? agent.version && version.value !== 1 : agent.version === 'required';
    if (isWrong && hooks.length > 0)
      document.drop(version ?? { offset: root.offset, length: 1 }, `${agent.name} needs "version": 1.`);
    return hooks;
  }

  private unknownEvent(name: string): string {
    const { agent } = this;
    const claudes = canonicalEvent(name);
    const near = lookUp(agent.eventFor, claudes ?? name) ?? nearest(cut(name, 60), agent.events);
    // One of Claude Code's events is no typo of another.
    const isAnother = claudes && near && (canonicalEvent(near) ?? claudes) !== claudes;
    const hint = near && !isAnother ? ` Did you mean "${near}"?` : '';
    return `${agent.name} has no event ${quoted(name)}, so its hooks never run.${hint}`;
  }

  private entry(event: Node, entry: Node): NativeHook[] {
    const { agent, document } = this;
    const list = field(entry, 'hooks');
    const matcher = field(entry, 'matcher');
    if (list && agent.groups === 'never')
      document.drop(entry, `${agent.name} takes hooks straight in the event's list, not in a group.`);
    else if (list?.type !== 'array' && (list || agent.groups === 'required'))
      document.drop(entry, `${agent.name} takes hooks in a group, as a list under "hooks".`);
    const fault = matcher && this.matcherFault(String(event.value), stringOf(matcher));
    if (matcher && fault) document.warn(matcher, fault);
    return itemsOf(list ?? entry).flatMap((handler) => this.handler({ event, matcher, handler }) ?? []);
  }

  private matcherFault(event: string, matcher: string | undefined): string | undefined {
    const { agent } = this;
    if (matcher === undefined) return 'A matcher must be text.';
    const own = agent.matcherFault?.(event, matcher);
    if (own) return own;
    // Codex's patterns may start with flags, which JavaScript's cannot.
    const compiled = compileMatcher(matcher.replace(/^\(\?[a-z]+\)/, ''));
    if (compiled.kind === 'invalid')
      return `The matcher is not a valid regular expression: ${compiled.cause}.`;
    if (!/tool|permission/i.test(event)) return undefined;
    if (/^\w+\([^|?]*[ :*]/.test(cut(matcher, 200)))
      return `${agent.name} compares a matcher with the tool's name alone, so this one never matches.`;
    const names = new Set(matcher.split('|').map((name) => name.replace(/^[\s^(]+|\)?\$?$/g, '').trim()));
    const tools = Object.entries(agent.toolFor(event));
    const [wrong, right] = tools.find(([other, its]) => names.has(other) && !names.has(its)) ?? [];
    return wrong && `"${wrong}" never matches on ${event} in ${agent.name}. Use "${right}".`;
  }

  private handler(nodes: Hook['nodes']): NativeHook | undefined {
    const { agent, document } = this;
    const { handler } = nodes;
    const written = stringOf(field(handler, 'type'));
    const type = written ?? 'command';
    const fields = lookUp(agent.types, type);
    if (!fields) return document.drop(handler, `${agent.name} runs no hooks of type ${quoted(type)}.`);
    const name = fields.find((one) => stringOf(field(handler, one))?.trim());
    const at = field(handler, name ?? '');
    if (!name || !at) return document.drop(handler, `This hook has no "${fields[0]}".`);
    if (!written && !agent.defaultType) document.drop(handler, `${agent.name} needs "type": "command" here.`);
    this.checkTimeout(handler);

    const text = String(at.value);
    const args = field(handler, 'args')?.children?.map(({ value }) => String(value));
    const trigger = { event: String(nodes.event.value), matcher: stringOf(nodes.matcher) ?? '' };
    const line = document.lineAt(at.offset);
    this.written.push([trigger, getNodeValue(handler)]);
    if (type !== 'command') return { ...trigger, line, command: `${type}: ${text}` };
    const hook: Hook = {
      ...trigger,
      // The script checks know the project by Claude Code's name for it.
      command: text.replace(/\b(GEMINI|CURSOR|COPILOT)_PROJECT_DIR\b/g, 'CLAUDE_PROJECT_DIR'),
      args,
      shell: /powershell|windows/i.test(name) ? 'powershell' : 'default',
      timeoutMs: DEFAULT_TIMEOUT_MS,
      async: false,
      onFailure: 'continue',
      file: document.file,
      line,
      nodes,
    };
    const runs = { hook, at, cwd: stringOf(field(handler, 'cwd')) };
    return { ...trigger, line, command: commandLine({ command: text, args }), runs };
  }

  private checkTimeout(handler: Node): void {
    const { agent, document } = this;
    const { fields, unit } = agent.timeout;
    for (const { name, key, value } of propertiesOf(handler)) {
      if (!/^timeout/i.test(name) || value.type === 'null') continue;
      const amount = Number(value.value);
      // Every scalar of a YAML tree is text.
      const isNumber = document.file.endsWith('.md') ? !Number.isNaN(amount) : value.type === 'number';
      const said = `In ${agent.name}, "${name}" is in ${unit}`;
      if (!fields.includes(name))
        document.warn(key, `${agent.name} does not read ${quoted(name)}. Use "${fields[0]}", in ${unit}.`);
      else if (!isNumber) document.warn(value, `${said}, as a number without quotes.`);
      else if (unit === 'seconds' && amount > 0 && looksLikeMilliseconds(amount))
        document.warn(value, `${said}. ${amount} looks like milliseconds: did you mean ${amount / 1000}?`);
      else if (unit === 'milliseconds' && amount > 0 && amount <= LIKELY_SECONDS)
        document.warn(value, `${said}. ${amount} looks like seconds: did you mean ${amount * 1000}?`);
    }
  }
}
