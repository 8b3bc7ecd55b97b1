import { homedir } from 'node:os';
import PQueue from 'p-queue';
import type { Session } from '../api';
import { messageOf } from '../base/errors';
import type { Runner } from '../process/runner';
import { AccessPolicy, type ProtectionOf } from './accessPolicy';
import type { Attachment } from './attachments';
import { Conversation, type EarlierTurn } from './conversation';
import type { Model } from './model';
import { bash } from './tools/bash';
import { edit } from './tools/edit';
import { glob } from './tools/glob';
import { grep } from './tools/grep';
import { read } from './tools/read';
import { SeenFiles } from './tools/textFile';
import type { Tool, ToolContext } from './tools/tool';
import { write } from './tools/write';
import { Turn, type TurnEnd } from './turn';
import type { AgentUi } from './ui';

export interface AgentOptions {
  session: Session;
  runner: Pick<Runner, 'run'>;
  /** CLAUDE_ENV_FILE: sourced before each Bash call, if it exists. */
  envFile: string;
  /** Path of the built search worker. */
  searchScript: string;
  protection: ProtectionOf;
  rules: ToolContext['rules'];
  openFiles?: ToolContext['openFiles'];
  /** What `~` means, and the working directory of a chat without a folder. */
  home?: string;
}

interface TurnOptions {
  prompt: string;
  model: Model;
  ui: AgentUi;
  signal: AbortSignal;
  /** Used only while the conversation is still empty. */
  earlier?: readonly EarlierTurn[];
  /** Offered beside the built-in tools, in this turn only. */
  extraTools?: readonly Tool[];
  attachments?: readonly Attachment[];
  /** The prompt has got past the hooks, and is part of the conversation. */
  onAccepted?: () => void;
}

/** One chat: its conversation, and what the user approved for the rest of it. */
export class Agent {
  private readonly conversation = new Conversation();
  private readonly session: Session;
  private readonly context: ToolContext;
  private readonly policy: AccessPolicy;
  private readonly turns = new PQueue({ concurrency: 1 });

  constructor({
    session,
    runner,
    envFile,
    searchScript,
    protection,
    rules,
    openFiles,
    home = homedir(),
  }: AgentOptions) {
    const cwd = session.folder ?? home;
    this.session = session;
    this.context = { cwd, home, runner, envFile, searchScript, rules, openFiles, seen: new SeenFiles() };
    this.policy = new AccessPolicy(session, cwd, protection);
  }

  /** A failure is told to the user as a note, and the chat can go on afterwards. */
  turn(options: TurnOptions): Promise<TurnEnd> {
    // A cancelled turn may still be winding down when the next prompt arrives.
    return this.turns.add(() => this.runTurn(options), { throwOnTimeout: true });
  }

  private async runTurn({
    prompt,
    model,
    ui,
    signal,
    earlier,
    extraTools = [],
    attachments = [],
    onAccepted,
  }: TurnOptions): Promise<TurnEnd> {
    const { session, context, policy, conversation } = this;
    const tools = [bash, read, write, edit, glob, grep, ...extraTools];
    conversation.resume(earlier);
    try {
      return await new Turn(conversation, model, { session, tools, context, policy, ui, signal }).run(
        prompt,
        attachments,
        onAccepted,
      );
    } catch (error) {
      if (signal.aborted) return 'cancelled';
      ui.note(messageOf(error));
      return 'failed';
    }
  }
}
