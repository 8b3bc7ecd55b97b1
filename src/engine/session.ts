import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type {
  Access,
  HookEvent,
  Notice,
  Outcome,
  Session,
  SessionOptions,
  ToolCall,
  ToolInput,
  ToolOutcome,
} from '../api';
import { gitRootOf, mainCheckoutOf } from '../base/git';
import { newId } from '../base/hash';
import { isInside, realPath } from '../base/paths';
import { atOnce, inSlices } from '../base/slices';
import { addIfNew, type Marks } from '../base/values';
import { kindOf, subjectOf, toolOf } from '../hooks/events';
import { signatureOf } from '../hooks/hook';
import { MAX_WAITING_ASYNC_HOOKS, SESSION_START_WAIT_MS } from '../hooks/limits';
import { pathsNamedBy } from '../hooks/match/rules';
import { isMatch } from '../hooks/match/trigger';
import { redactOutput, shownCommand } from '../hooks/redact';
import { folderKey, type Group, hooksOn, type PlacedHook } from '../hooks/sources/group';
import type { OnCue, Released, Runner } from '../process/runner';
import type { Settings } from '../trust/decisions';
import { hooksSignature } from '../trust/fingerprint';
import type { Gate } from '../trust/gate';
import type { Answer } from './answer';
import type { Engine, EventTrace, Run } from './engine';
import { type ChatRuntime, execute, type Execution, withAbsolutePath } from './execute';
import { fold, notesOf, noticeOf } from './fold';
import { type ChatState, type Note, type Plan, plan } from './plan';
import { type EventRecord, run } from './run';
import { SessionFiles } from './sessionFiles';
import { runToolCall } from './toolCall';
import { Transcript } from './transcript';

/** A step that needs the user's approval. */
export interface HookQuestion {
  /** With the input that will really be used. */
  event: HookEvent;
  /** Who asks, and why. */
  notices: Notice[];
  /** What the step would change in a file. */
  diff?: string;
}

/** What Hookline's own adapters may set, beyond what the public API offers. */
export interface HookSessionOptions
  extends Omit<SessionOptions, 'access'>, Pick<ChatState, 'fingerprints' | 'canList' | 'filtersSearches'> {
  access?: Access;
  /** Puts a question to the user. Without it, every question is refused. */
  ask?(question: HookQuestion, signal?: AbortSignal): Promise<boolean>;
  /** Called before the first of a set of untrusted hooks runs in a Full access chat. */
  onFullAccess?(group: Group): void;
  onRun?(run: Run): void;
  onTrace?(trace: EventTrace): void;
  runsItself?: NonNullable<ChatState['agent']>['runsItself'];
  /** For a chat that outlives this object: where its files are, and what it has been told and has accepted. */
  memory?: { folder: string; told: Marks; acceptedLapses: Marks };
  /** For a process that ends with the event: called in place of starting an async hook. */
  handOver?(hookId: string, event: HookEvent): void;
  /** The same for a hook that has sent itself to the background, and has printed `output` so far. */
  handOverRunning?(hookId: string, event: HookEvent, running: Released, output: string): void;
  /** Where the agent works, if that is below `folder`. */
  cwd?: string;
  /** For a process that has no editor to hold up. */
  singleEvent?: boolean;
  /** Changes to the environment that its hooks inherit. */
  env?: NodeJS.ProcessEnv;
  /** Marks its runs as tests. */
  test?: boolean;
}

/** One chat, as hooks see it. It takes each event through plan, run and fold. */
export class HookSession implements Session {
  readonly id: string;
  readonly folder: string | undefined;
  readonly chat: ChatState;
  readonly files: SessionFiles;
  readonly transcript: Transcript;

  private chosenAccess: Access = 'ask';
  private readonly told: Marks;
  private readonly questions = new WeakMap<Outcome, EventRecord>();
  private readonly lookedAt = new WeakSet<PlacedHook[]>();
  private readonly reminders: string[] = [];
  private haltAtStart?: Outcome;
  private ended?: Promise<void>;

  constructor(
    private readonly engine: Engine,
    readonly options: HookSessionOptions,
  ) {
    const { home } = engine.places;
    const folder = options.folder === undefined ? undefined : realPath(path.resolve(options.folder));
    this.id = options.resume ?? randomUUID();
    this.folder = folder;
    this.chat = {
      folder,
      cwd: options.cwd ?? folder ?? home,
      home,
      acceptedLapses: options.memory?.acceptedLapses ?? new Set(),
      fingerprints: options.fingerprints,
      agent: options.runsItself && { name: options.agent, runsItself: options.runsItself },
      canList: options.canList,
      filtersSearches: options.filtersSearches,
    };
    this.told = options.memory?.told ?? new Set();
    this.files = new SessionFiles(engine.places, options.memory?.folder);
    this.transcript = new Transcript(this.files, { sessionId: this.id, cwd: this.chat.cwd }, (text) =>
      this.tell({ kind: 'warning', text, once: text }),
    );
    this.setAccess(options.access ?? 'ask');
  }

  /** Starts processes as the access mode allows. */
  readonly runner: Pick<Runner, 'run'> = {
    run: (job, signal, onCue) => {
      if (this.access !== 'read-only') return this.engine.runner.run(job, signal, onCue);
      const { envFile } = this.files;
      return this.engine.sandbox.run(
        job,
        job.env.CLAUDE_ENV_FILE === envFile ? [envFile] : [],
        signal,
        onCue,
      );
    },
  };

  /** Full access ends the moment that the user stops trusting the folder, in any window. */
  get access(): Access {
    const isRevoked = this.chosenAccess === 'full' && this.chat.revokedBeforeFullAccess !== this.revokedAt;
    return isRevoked ? 'ask' : this.chosenAccess;
  }

  setAccess(access: Access): void {
    this.chosenAccess = access;
    this.chat.revokedBeforeFullAccess = access === 'full' ? this.revokedAt : undefined;
  }

  /** Fires SessionStart. Hooks that take longer than the wait go on, and their reminders join a later request. */
  async start(signal?: AbortSignal): Promise<this> {
    this.engine.sessions.add(this);
    const source = this.options.resume === undefined ? 'startup' : 'resume';
    const started = this.take({ hook_event_name: 'SessionStart', source }, signal, true).then(
      ({ outcome }) => {
        if (outcome.decision === 'halt') this.haltAtStart = outcome;
      },
    );
    if (this.settings.hookPowers === 'limited') return this;
    await new Promise<void>((resolve, reject) => {
      const timer = setTimeout(resolve, SESSION_START_WAIT_MS);
      started.then(resolve, reject).finally(() => clearTimeout(timer));
    });
    return this;
  }

  async fire(event: HookEvent, signal?: AbortSignal): Promise<Outcome> {
    const halt = event.hook_event_name === 'UserPromptSubmit' ? this.haltAtStart : undefined;
    if (halt) {
      this.haltAtStart = undefined;
      return { ...halt, context: [] };
    }
    const { record, outcome } = await this.take(event, signal);
    this.transcript.afterEvent(record.event, outcome);
    if (outcome.decision === 'ask') this.questions.set(outcome, record);
    return outcome;
  }

  /** `preview` gives what to show of a tool's input, or undefined if the step cannot run, which settles the question. */
  async confirm(
    outcome: Outcome,
    signal?: AbortSignal,
    preview?: (input: ToolInput) => Promise<Pick<HookQuestion, 'diff'> | undefined>,
  ): Promise<boolean> {
    const record = this.questions.get(outcome);
    if (!record) throw new Error('confirm() takes an "ask" outcome of this session, as fire() returned it.');
    const { event, started } = record;
    const notes = record.notes.filter(({ kind }) => kind === 'ask');
    const shown = preview && 'tool_input' in event ? await preview(event.tool_input) : {};
    if (!shown) return false;
    const question = { event, notices: notes.map(noticeOf), ...shown };
    if (signal?.aborted || !(await this.options.ask?.(question, signal)) || signal?.aborted) return false;
    // Only a yes settles a lapse, or the model would get past a no by trying again.
    for (const lapse of this.lapsesIn(outcome)) this.chat.acceptedLapses.add(lapse);

    // A guard that was approved or repaired while the question waited has yet to check the step.
    const ran = new Set([...started].map(({ hook }) => signatureOf(hook)));
    if (
      (await this.planAfresh(event)).hooks.some(
        ({ placed, reason }) => reason === 'ran' && !ran.has(signatureOf(placed.hook)),
      )
    ) {
      const again = await this.take(event, signal);
      const { decision, updatedInput } = again.outcome;
      Object.assign(outcome, again.outcome, { updatedInput: updatedInput ?? outcome.updatedInput });
      this.questions.set(outcome, again.record);
      if (decision === 'block' || decision === 'halt') return false;
      const asksAnew = again.record.notes.some(
        ({ kind, text }) => kind === 'ask' && !notes.some((note) => note.text === text),
      );
      if (asksAnew || updatedInput) return this.confirm(outcome, signal, preview);
    }
    this.transcript.afterEvent(event, { decision: 'proceed', reason: '' });
    return true;
  }

  /** The changes that a yes to this `ask` outcome accepts. */
  lapsesIn(outcome: Outcome): string[] {
    return (this.questions.get(outcome)?.notes ?? []).flatMap(({ lapse }) => lapse ?? []);
  }

  async runTool(call: ToolCall, signal?: AbortSignal): Promise<ToolOutcome> {
    const outcome = await runToolCall(this, call, withAbsolutePath(call.input, this.chat.cwd), signal);
    if (outcome.status === 'refused') this.transcript.addResult(call.id, outcome.reason, true);
    return outcome;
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

  /** The plan for the event as hooks are to see it, with their code as it last was. Without `groups`, the hook files are read afresh. */
  plan(given: HookEvent, groups = this.groupsFor(given)): Plan {
    const gate = this.engine.gate();
    return atOnce(plan(this.asHooksSee(given, gate), groups, gate, this.chat));
  }

  /** The same, after a look at the code of the hooks that apply. */
  async planAfresh(given: HookEvent, groups = this.groupsFor(given)): Promise<Plan> {
    await this.engine.ready;
    // The plan would read new code in one go. Only a process that ends with the event can afford that.
    for (const hooks of groups.map((group) => hooksOn(group, given.hook_event_name))) {
      if (this.options.singleEvent || hooks.length === 0 || this.lookedAt.has(hooks)) continue;
      await this.engine.gate().lookAtNew(hooks, [this.folder]);
      this.lookedAt.add(hooks);
    }
    const gate = this.engine.gate();
    const event = this.asHooksSee(given, gate);
    const last = await inSlices(plan(event, groups, gate, this.chat));
    const due = last.hooks
      .filter(
        ({ match, reason }) => isMatch(match) && ['ran', 'duplicate', 'script-changed'].includes(reason),
      )
      .map(({ placed }) => placed);
    if (due.length === 0) return last;
    const changed = await gate.look(due, [this.folder]);
    const now = this.engine.gate();
    return changed || gate !== now ? atOnce(plan(event, groups, now, this.chat)) : last;
  }

  /** The chat's groups. A call on a file in another project or a worktree passes that project's guards too. */
  groupsFor(event?: HookEvent): Group[] {
    const { engine, folder, chat } = this;
    const call = event && kindOf(event).permits ? toolOf(event) : undefined;
    const others = call ? engine.knownFolders().filter((known) => known !== folder) : [];
    const hasWorktrees = folder !== undefined && existsSync(path.join(folder, '.git/worktrees'));
    const named = call && (others.length > 0 || hasWorktrees) ? pathsNamedBy(call, chat) : [];
    const worktrees = (hasWorktrees ? named : [])
      .flatMap((file) => gitRootOf(file) ?? [])
      .filter((root) => mainCheckoutOf(root) === folder);
    const reached = [...new Set([...others, ...worktrees])].filter(
      (other) => !isInside(other, chat.cwd) && named.some((file) => isInside(other, file)),
    );
    return engine.loader.groups(
      folder,
      folder === undefined || chat.cwd === folder ? reached : [chat.cwd, ...reached],
    );
  }

  sharesTranscript(groups: Group[], { decisions } = this.engine.gate()): boolean {
    return groups.some(({ key }) => decisions.sharesTranscript(key));
  }

  /** Runs one hook without asking the gate. One that sends itself to the background is not waited for. */
  async execute(placed: PlacedHook, event: HookEvent, signal?: AbortSignal): Promise<Execution | undefined> {
    const { engine, options, id, access, runner, files, folder } = this;
    const gate = engine.gate();
    const at = Date.now();
    this.announceIfUntrusted(placed, gate);
    const status = placed.hook.statusMessage && redactOutput(placed.hook.statusMessage);
    if (status) options.onStatus?.(status);

    let state: 'waiting' | 'background' | 'handed-over' = 'waiting';
    return new Promise((resolve, reject) => {
      const onAsync: OnCue = (output, release) => {
        const running = options.handOverRunning && release?.();
        if (options.handOverRunning && !running) return;
        if (running) options.handOverRunning?.(gate.idOf(placed), event, running, output);
        state = running ? 'handed-over' : 'background';
        resolve(undefined);
      };
      const runtime: ChatRuntime = {
        id,
        access,
        runner,
        files,
        folder,
        places: engine.places,
        cwd: this.chat.cwd,
        home: this.chat.home,
        transcriptPath: gate.decisions.sharesTranscript(placed.group.key) ? this.transcript.path : '',
        powers: gate.decisions.settings.hookPowers,
        variables: { ...options.env, ...gate.variablesOf(placed, folder) },
        onAsync: placed.hook.async || options.test ? undefined : onAsync,
      };
      execute(placed, event, runtime, signal)
        .finally(engine.showStatus(status))
        .then((execution) => {
          if (state !== 'handed-over')
            this.record(placed, event, execution, at, state === 'background', gate);
          resolve(execution);
        })
        .catch(reject);
    });
  }

  /** Adds a run to the history. What a background hook has to say is told here, since no event waits for it. */
  record(
    placed: PlacedHook,
    event: HookEvent,
    { result, answer }: Pick<Execution, 'result' | 'answer'>,
    at: number,
    inBackground: boolean,
    gate = this.engine.gate(),
  ): void {
    this.emit(
      {
        hookId: gate.idOf(placed),
        at,
        command: shownCommand(placed.hook),
        result: answer.result,
        exitCode: result.exitCode,
        ms: result.ms,
        detail: detailOf(answer),
      },
      event,
      gate,
    );
    if (inBackground || (placed.hook.async && !this.options.test))
      for (const note of notesOf(placed.hook, answer)) this.tell(note, true);
  }

  /** Runs an async hook when its turn comes. Gives a note if too many are waiting already. */
  queueAsync(placed: PlacedHook, event: HookEvent, signal?: AbortSignal): Note[] {
    const { hook } = placed;
    if (this.engine.asyncHooks.size >= MAX_WAITING_ASYNC_HOOKS)
      return [{ kind: 'failure', text: 'Could not run: too many async hooks are waiting.', hook }];
    void this.engine.asyncHooks.add(async () => {
      if (await this.mayRun(placed)) await this.execute(placed, event, signal);
    });
    return [];
  }

  /** With `remindsLater`, each reminder is kept as it comes, so that a slow hook does not hold back a quick one's. */
  private async take(
    event: HookEvent,
    signal?: AbortSignal,
    remindsLater = false,
  ): Promise<{ record: EventRecord; outcome: Outcome }> {
    const { engine, options, chat } = this;
    // Read once, so that what runs is what was checked.
    const groups = this.groupsFor(event);
    const first = await this.planAfresh(event, groups);
    const gate = engine.gate();
    this.transcript.beforeEvent(first.event, this.sharesTranscript(groups, gate));
    const record = await run(first, {
      chat,
      signal,
      together: gate.decisions.settings.runTogether,
      replan: (next) => atOnce(plan(next, groups, engine.gate(), chat)),
      mayStillRun: (placed) => this.mayRun(placed),
      execute: (placed, now) => this.execute(placed, now, signal),
      tell: (note) => this.tell(note, remindsLater),
      startAsync: (placed, now) => {
        if (!options.handOver) return this.queueAsync(placed, now, signal);
        this.announceIfUntrusted(placed, engine.gate());
        options.handOver(engine.gate().idOf(placed), now);
        return [];
      },
    });
    if (!options.test) {
      const trace = this.traceOf(record, gate);
      engine.fired.emit(trace);
      options.onTrace?.(trace);
    }
    return { record, outcome: fold(record) };
  }

  private asHooksSee(given: HookEvent, { decisions }: Gate): HookEvent {
    const event = { ...given };
    if ('tool_input' in event) event.tool_input = withAbsolutePath(event.tool_input, this.chat.cwd);
    if (kindOf(event).endsTurn) {
      const active = 'stop_hook_active' in event && event.stop_hook_active === true;
      Object.assign(event, { stop_hook_active: active && decisions.settings.hookPowers === 'full' });
    }
    return event;
  }

  private traceOf({ event, plans, started, runs }: EventRecord, gate: Gate): EventTrace {
    const hooks = (plans.at(-1)?.hooks ?? []).map(({ placed, reason }): EventTrace['hooks'][number] => {
      const [id, { matcher, condition }] = [gate.idOf(placed), placed.hook];
      if (reason === 'matcher' || reason === 'if')
        return [id, reason, reason === 'if' ? condition?.text : matcher];
      if (!started.has(placed)) return [id, reason === 'ran' ? 'cancelled' : reason];
      const run = runs.findLast((one) => one.placed === placed);
      return run ? [id, 'ran', summaryOfRun(run.answer)] : [id, 'ran'];
    });
    const { folder, options } = this;
    return {
      id: newId(),
      at: Date.now(),
      agent: options.agent,
      folder,
      event: event.hook_event_name,
      subject: subjectOf(event),
      hooks,
    };
  }

  private emit(
    facts: Pick<Run, 'hookId' | 'at' | 'command' | 'result' | 'exitCode' | 'ms' | 'detail'>,
    event: HookEvent,
    { decisions } = this.engine.gate(),
  ): void {
    const entry: Run = {
      ...facts,
      agent: this.options.agent,
      test: this.options.test,
      session: this.id,
      folder: this.folder ?? this.chat.cwd,
      event: event.hook_event_name,
      tool: toolOf(event)?.tool_name,
      input: decisions.settings.recordInputs ? event : undefined,
    };
    this.engine.ran.emit(entry);
    this.options.onRun?.(entry);
  }

  private async mayRun(placed: PlacedHook): Promise<boolean> {
    await this.engine.gate().look([placed], [this.folder]);
    return this.engine.gate().holdsIn(this.chat)(placed) === undefined;
  }

  private tell(note: Note, remindsLater = false): boolean {
    if (note.once !== undefined && !addIfNew(this.told, note.once)) return false;
    if (remindsLater && note.kind === 'reminder') this.reminders.push(note.text);
    if (note.rule) {
      const { id: hookId, text: command, event } = note.rule;
      const result = note.kind === 'block' ? 'blocked' : 'asked';
      this.emit({ hookId, command, at: Date.now(), result, exitCode: null, ms: 0, detail: note.text }, event);
    }
    this.options.onNotice?.(noticeOf(note));
    return true;
  }

  private announceIfUntrusted(placed: PlacedHook, gate: Gate): void {
    if (this.access !== 'full' || !gate.trustHold(placed, this.folder)) return;
    if (addIfNew(this.told, hooksSignature(placed.group) + gate.codeSignatureOf(placed, this.folder)))
      this.options.onFullAccess?.(placed.group);
  }

  private get revokedAt(): number {
    return this.engine.gate().decisions.revokedAt(folderKey(this.folder ?? ''));
  }

  private get settings(): Settings {
    return this.engine.gate().decisions.settings;
  }
}

function detailOf({ cause, reason, warnings }: Answer): string | undefined {
  return cause ?? (reason || warnings[0]);
}

function summaryOfRun({ result, failure, reason, warnings }: Answer): string | undefined {
  if (failure) return failure;
  return reason
    ? `It ${result === 'halted' ? 'asked to stop' : result}: ${reason}`
    : warnings[0] && `It ran, with a warning. ${warnings[0]}`;
}
