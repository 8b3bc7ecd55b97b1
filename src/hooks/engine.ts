import type { DecisionSource } from '../trust/decisions';
import { Gate } from '../trust/gate';
import type { Places } from './places';
import type { Runner } from './process/runner';
import { Background } from './run/background';
import type { EventTrace, Run } from './run/records';
import { Sandbox } from './sandbox/sandbox';
import { HookSession } from './session';
import type { HookSessionOptions } from './sessionOptions';
import { Signal } from './signal';
import { Loader } from './sources/loader';

/** The core that every adapter shares: what is on disk, the user's decisions, and a way to start processes. */
export class Engine {
  readonly loader: Loader;
  readonly gate: Gate;
  readonly sandbox: Sandbox;
  readonly background = new Background();
  readonly sessions = new Set<HookSession>();

  readonly ran = new Signal<Run>();
  readonly fired = new Signal<EventTrace>();
  /** The status message of the running hook that started last, if any has one. */
  readonly status = new Signal<string | undefined>();
  private readonly statuses = new Set<{ message: string }>();

  constructor(
    readonly places: Places,
    decisions: DecisionSource,
    readonly runner: Runner,
  ) {
    this.loader = new Loader(places, (key) => decisions.current().grant(key) !== undefined);
    this.gate = new Gate(decisions, places.home);
    this.sandbox = new Sandbox(runner, places);
  }

  /** A session on which nothing has been fired yet. */
  session(options: HookSessionOptions): HookSession {
    const session = new HookSession(this, options);
    if (session.folder !== undefined) this.sandbox.projects.add(session.folder);
    return session;
  }

  /** Why read-only chats cannot run anything here, and what to install. Undefined if they can. */
  sandboxFault(): Promise<string | undefined> {
    return this.sandbox.fault();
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

  /** Ends every session, giving SessionEnd hooks `budgetMs` between them, and then every process. */
  async shutDown(budgetMs: number): Promise<void> {
    const budget = AbortSignal.timeout(budgetMs);
    const timeUp = new Promise((resolve) => budget.addEventListener('abort', resolve));
    const sessions = [...this.sessions];
    const ended = Promise.allSettled(sessions.map((session) => session.end('other', budget)));
    await Promise.race([
      ended.then(() => (sessions.length > 0 ? this.background.idle() : undefined)),
      timeUp,
    ]);
    await this.runner.dispose();
    await ended;
  }
}
