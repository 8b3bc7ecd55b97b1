import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Access, HookEvent, Notice, Outcome, Session, ToolCall, ToolInput, ToolOutcome } from '../api';
import type { Pass } from '../trust/gate';
import type { Engine } from './engine';
import { toolOf } from './events';
import { SESSION_START_WAIT_MS } from './limits';
import type { Bases } from './match/pathRule';
import { realPath } from './paths';
import type { Runner } from './process/runner';
import { Dispatch } from './run/dispatch';
import { runToolCall } from './run/toolCall';
import { SessionFiles } from './sessionFiles';
import type { HookQuestion, HookSessionOptions } from './sessionOptions';
import { folderKey } from './sources/group';
import { Transcript } from './transcript';
import { addIfNew } from './values';

/** One chat, as hooks see it. */
export class HookSession implements Session {
  readonly id: string;
  readonly folder: string | undefined;
  readonly cwd: string;
  readonly bases: Bases;
  readonly files: SessionFiles;
  readonly pass: Pass;
  readonly transcript = new Transcript(this);
  /** Changes that put a guard out of action, and that the user chose to go on with. */
  readonly acceptedLapses = new Set<string>();
  access: Access = 'ask';

  private reminders: string[] = [];
  private haltAtStart?: Outcome;
  private ended?: Promise<void>;
  private readonly told = new Set<string>();
  private readonly questions = new WeakMap<Outcome, HookQuestion & { lapses: string[] }>();

  constructor(
    readonly engine: Engine,
    readonly options: HookSessionOptions,
  ) {
    this.id = options.resume ?? randomUUID();
    this.folder = options.folder === undefined ? undefined : realPath(path.resolve(options.folder));
    this.cwd = this.folder ?? engine.places.home;
    this.bases = { cwd: this.cwd, home: engine.places.home };
    this.files = new SessionFiles(engine.places);
    this.pass = { folder: this.folder, fingerprints: options.fingerprints };
    this.setAccess(options.access ?? 'ask');
  }

  get envFile(): string {
    return this.files.envFile;
  }

  get transcriptPath(): string {
    return this.transcript.path;
  }

  /** Starts processes as the access mode allows. */
  readonly runner: Pick<Runner, 'run'> = {
    run: (job, signal) => {
      if (this.access !== 'read-only') return this.engine.runner.run(job, signal);
      // Only SessionStart hooks are handed the file under this name.
      const writable = job.env.CLAUDE_ENV_FILE === this.envFile ? [this.envFile] : [];
      return this.engine.sandbox.run(job, writable, signal);
    },
  };

  readonly notify = (notice: Notice): void => this.options.onNotice?.(notice);

  setAccess(access: Access): void {
    this.access = access;
    this.pass.fullAccessAfter =
      access === 'full' ? this.engine.gate.now().decisions.revokedAt(folderKey(this.cwd)) : undefined;
  }

  /** Fires SessionStart. Hooks that take longer than the wait go on, and their reminders join a later request. */
  async start(signal?: AbortSignal): Promise<this> {
    this.engine.sessions.add(this);
    const source = this.options.resume === undefined ? 'startup' : 'resume';
    const event: HookEvent = { hook_event_name: 'SessionStart', source };
    this.transcript.beforeEvent(event);
    // Each reminder is passed on as it comes, so that a slow hook does not hold back a quick one's.
    const dispatch = new Dispatch(this, event, signal, (text) => this.remind([text]));
    const started = dispatch.run().then((report) => {
      const outcome = report.outcome();
      if (outcome.decision === 'halt') this.haltAtStart = outcome;
    });
    if (this.limited) return this;
    await new Promise<void>((resolve, reject) => {
      const timer = setTimeout(resolve, SESSION_START_WAIT_MS);
      started.then(resolve, reject).finally(() => clearTimeout(timer));
    });
    return this;
  }

  async fire(given: HookEvent, signal?: AbortSignal): Promise<Outcome> {
    const halt = given.hook_event_name === 'UserPromptSubmit' ? this.haltAtStart : undefined;
    if (halt) {
      this.haltAtStart = undefined;
      return { ...halt, context: [] };
    }

    const event = this.normalise(given);
    this.transcript.beforeEvent(event);
    const report = await new Dispatch(this, event, signal).run();
    const outcome = report.outcome();
    this.transcript.afterEvent(event, outcome);
    if (outcome.decision === 'ask') {
      const final = outcome.updatedInput ? { ...event, tool_input: outcome.updatedInput } : event;
      const notices = report.notices.filter(({ kind }) => kind === 'ask');
      this.questions.set(outcome, { event: final, notices, lapses: report.lapses });
    }
    return outcome;
  }

  async confirm(outcome: Outcome, signal?: AbortSignal): Promise<boolean> {
    const question = this.questions.get(outcome);
    if (!question)
      throw new Error('confirm() takes an "ask" outcome of this session, as fire() returned it.');
    const approved =
      !signal?.aborted && (await this.options.ask?.(question, signal)) === true && !signal?.aborted;
    if (!approved) return false;
    // Only a yes settles a lapse, or the model would get past a no by trying again.
    for (const change of question.lapses) this.acceptedLapses.add(change);
    this.transcript.afterEvent(question.event, { decision: 'proceed', reason: '' });
    return true;
  }

  async runTool(call: ToolCall, signal?: AbortSignal): Promise<ToolOutcome> {
    const outcome = await runToolCall(this, call, signal);
    if (outcome.status === 'refused') this.transcript.addRefusal(call.id, outcome.reason);
    return outcome;
  }

  remind(reminders: string[]): void {
    this.reminders.push(...reminders);
  }

  takeReminders(): string[] {
    return this.reminders.splice(0);
  }

  end(reason: 'clear' | 'other' = 'other', signal?: AbortSignal): Promise<void> {
    return (this.ended ??= this.fire({ hook_event_name: 'SessionEnd', reason }, signal).then(() => {
      this.engine.sessions.delete(this);
      this.transcript.close();
      return this.files.remove();
    }));
  }

  /** True the first time that it is called with a key. */
  isNews(key: string): boolean {
    return addIfNew(this.told, key);
  }

  /** A guard that looks for `/.env` must not be passed by `.env` or `src/../.env`. */
  withAbsolutePath(input: ToolInput): ToolInput {
    const file = input.file_path;
    return typeof file === 'string' && file !== ''
      ? { ...input, file_path: path.resolve(this.cwd, file) }
      : input;
  }

  /** The event as hooks are to see it. */
  normalise(event: HookEvent): HookEvent {
    const tool = toolOf(event);
    if (tool) return { ...tool, tool_input: this.withAbsolutePath(tool.tool_input) };
    if (event.hook_event_name !== 'Stop') return event;
    return { ...event, stop_hook_active: event.stop_hook_active === true && !this.limited };
  }

  private get limited(): boolean {
    return this.engine.gate.now().decisions.settings.hookPowers === 'limited';
  }
}
