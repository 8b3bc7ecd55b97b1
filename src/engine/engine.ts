import PQueue from 'p-queue';
import type { HookEvent, RunResult } from '../api';
import { isInside } from '../base/paths';
import { Signal } from '../base/signal';
import { memoize } from '../base/values';
import type { ReadApart } from '../hooks/code/mentionsThread';
import { MAX_ASYNC_HOOKS } from '../hooks/limits';
import type { Places } from '../hooks/places';
import { folderKey } from '../hooks/sources/group';
import { Loader } from '../hooks/sources/loader';
import type { Runner } from '../process/runner';
import { Sandbox } from '../process/sandbox';
import type { Decisions, DecisionSource } from '../trust/decisions';
import { type Gate, gateOn } from '../trust/gate';
import type { HookReason } from './plan';
import { HookSession, type HookSessionOptions } from './session';

/** One run of one hook, for the history. */
export interface Run {
  hookId: string;
  at: number;
  agent: string;
  tool?: string;
  result: RunResult;
  exitCode: number | null;
  ms: number;
  /** The reason of a refusal, or the cause of a failure. */
  detail?: string;
  test?: boolean;
  session: string;
  /** The chat's folder, or where it works if it has none. */
  folder: string;
  event: string;
  /** As it is shown. For a rule, its text. */
  command: string;
  /** Only with `hookline.recordInputs`. */
  input?: HookEvent;
}

/** What became of each hook that was listening for an event. */
export interface EventTrace {
  id: string;
  at: number;
  agent: string;
  folder?: string;
  event: string;
  subject?: string;
  /** `detail` is the matcher or the `if` that did not fit, or how a run ended that did not simply run. */
  hooks: [id: string, reason: HookReason, detail?: string][];
}

/** What all sessions share: the hook files, the user's decisions, and a way to start processes. */
export class Engine {
  readonly loader: Loader;
  readonly gate: () => Gate;
  readonly sandbox: Sandbox;
  readonly asyncHooks = new PQueue({ concurrency: MAX_ASYNC_HOOKS });
  readonly sessions = new Set<HookSession>();

  readonly ran = new Signal<Run>();
  readonly fired = new Signal<EventTrace>();
  /** The status message of the running hook that started last, if any has one. */
  readonly status = new Signal<string | undefined>();
  private readonly storedProjects = memoize((decisions: Decisions) => this.projectsAmong(decisions.folders));
  private readonly statuses = new Set<{ message: string }>();

  constructor(
    readonly places: Places,
    decisions: DecisionSource,
    readonly runner: Runner,
    readApart?: ReadApart,
  ) {
    this.loader = new Loader(places, () => {
      const now = decisions.current();
      return {
        wasTrusted: (key) => now.grant(key) !== undefined,
        pluginsOf: (folder) => now.brought(folderKey(folder))?.plugins ?? [],
      };
    });
    this.gate = gateOn(decisions, places, readApart);
    this.sandbox = new Sandbox(runner, [places.home, places.hooklineHome, places.claudeHome]);
  }

  /** Events wait for this: the migration of stored trust. */
  ready?: Promise<unknown>;

  /** The folders that are open in this window. */
  openFolders: () => string[] = () => [];

  /** The projects that are open here, or that the user has opened or trusted before. */
  knownFolders(): string[] {
    return [...this.projectsAmong(this.openFolders()), ...this.storedProjects(this.gate().decisions)];
  }

  /** A session on which nothing has been fired yet. */
  session(options: HookSessionOptions): HookSession {
    const session = new HookSession(this, options);
    if (session.folder !== undefined) this.sandbox.projects.add(session.folder);
    return session;
  }

  /** The home folder would claim every project, once it had been opened. */
  private projectsAmong(folders: string[]): string[] {
    return folders.filter((folder) => !isInside(folder, this.places.home));
  }

  /** Shows the message until the returned function is called. */
  showStatus(message: string | undefined): () => void {
    if (!message) return () => undefined;
    const status = { message };
    this.statuses.add(status);
    this.status.emit(message);
    return () => {
      this.statuses.delete(status);
      this.status.emit([...this.statuses].at(-1)?.message);
    };
  }

  /** Ends every session, giving their last hooks `budgetMs` between them, and then every process. */
  async shutDown(budgetMs: number): Promise<void> {
    const budget = AbortSignal.timeout(budgetMs);
    const timeUp = new Promise((resolve) => budget.addEventListener('abort', resolve));
    const sessions = [...this.sessions];
    const ended = Promise.allSettled(sessions.map((session) => session.end('other', budget)));
    await Promise.race([
      ended.then(() => (sessions.length > 0 ? this.asyncHooks.onIdle() : undefined)),
      timeUp,
    ]);
    await this.runner.dispose();
    await ended;
  }
}
