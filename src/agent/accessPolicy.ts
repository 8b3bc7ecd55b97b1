import type { Session } from '../api';
import { isInside, realPath } from '../base/paths';
import type { Effect } from './tools/tool';
import type { Question } from './ui';

type Protection = 'hook-file' | 'state' | 'hard-link' | 'agent-file' | 'script';
export type ProtectionOf = (absolutePath: string) => Protection | undefined;

type Permission =
  | { kind: 'go' }
  | { kind: 'refuse'; reason: string }
  | { kind: 'ask'; question: Question; beyondFolder?: boolean };

/** These are asked about in every mode. */
const QUESTIONS: Partial<Record<Protection, string>> = {
  'agent-file': "Change a file that decides another agent's hooks?",
  script: 'Change a script that a hook runs?',
};

const GO: Permission = { kind: 'go' };

/** Decides which calls need the user's approval, and remembers what was approved for the whole chat. */
export class AccessPolicy {
  private readonly commands = new Set<string>();
  private readonly tools = new Set<string>();
  private edits = false;

  constructor(
    private readonly session: Pick<Session, 'folder' | 'access'>,
    private readonly cwd: string,
    private readonly protection: ProtectionOf,
  ) {}

  /** `cleared` means that a hook allowed the call, or the user answered a hook's question about it. */
  check(effect: Effect, cleared: boolean): Permission {
    const { access } = this.session;
    // A command is held in by the sandbox, but can still read any file and reach the network.
    const harmless = effect.kind === 'none' || effect.kind === 'read' || effect.kind === 'command';
    if (access === 'read-only' && !harmless) return refuse('This chat is read-only.');
    const approved = cleared || access === 'full';
    switch (effect.kind) {
      case 'none':
      case 'hooks':
        return GO;
      case 'external':
        return approved || this.tools.has(effect.tool) ? GO : askAboutTool(effect.tool);
      case 'read':
        return this.checkReach('Read', effect.path) ?? GO;
      case 'edit':
        return this.checkEdit(effect.path, approved);
      case 'command':
        return this.checkCommand(effect.command, approved);
    }
  }

  extend(effect: Effect): void {
    if (effect.kind === 'command') this.commands.add(effect.command);
    if (effect.kind === 'external') this.tools.add(effect.tool);
    if (effect.kind === 'edit') this.edits = true;
  }

  private checkCommand(command: string, approved: boolean): Permission {
    if (approved || this.commands.has(command)) return GO;
    const question = {
      title: 'Run this command?',
      detail: `In ${this.cwd}`,
      code: { language: 'bash', text: command },
      always: 'Allow this command in this chat',
    };
    return { kind: 'ask', question };
  }

  private checkEdit(file: string, approved: boolean): Permission {
    const kinds = [file, realPath(file)].map((name) => this.protection(name));
    if (kinds.includes('hook-file'))
      return refuse(`${file} defines hooks, so Write and Edit do not change it. Use ManageHooks.`);
    if (kinds.includes('state')) return refuse(`${file} is Hookline's own state, which cannot be edited.`);
    if (kinds.includes('hard-link'))
      return refuse(`${file} has other hard links, so a change could reach a protected file.`);
    const reach = this.checkReach('Change', file);
    const title = kinds.map((kind) => kind && QUESTIONS[kind]).find(Boolean);
    if (title)
      return { kind: 'ask', question: { title, detail: describe(file) }, beyondFolder: reach !== undefined };
    if (reach) return reach;
    if (approved || this.edits) return GO;
    const question = {
      title: 'Change this file?',
      detail: describe(file),
      always: 'Allow edits in this chat',
    };
    return { kind: 'ask', question };
  }

  private checkReach(verb: string, file: string): Permission | undefined {
    const { access, folder } = this.session;
    if (access === 'full' || (folder !== undefined && isInside(folder, realPath(file)))) return undefined;
    const question = { title: `${verb} a path beyond this chat's folder?`, detail: describe(file) };
    return { kind: 'ask', question, beyondFolder: true };
  }
}

function askAboutTool(tool: string): Permission {
  return {
    kind: 'ask',
    question: { title: 'Run this tool?', detail: tool, always: 'Allow this tool in this chat' },
  };
}

function refuse(reason: string): Permission {
  return { kind: 'refuse', reason };
}

function describe(file: string): string {
  const real = realPath(file);
  return real === file ? file : `${file}, which leads to ${real}`;
}
