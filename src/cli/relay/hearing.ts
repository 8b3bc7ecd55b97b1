import type { Notice } from '../../api';
import type { Engine } from '../../hooks/engine';
import type { HookSession } from '../../hooks/session';
import { hooksOn } from '../../hooks/sources/group';
import { HandOver } from '../handOver';
import { supervise } from '../runtime';
import { deadlineMs } from './deadline';
import { RELAY_OPTIONS } from './options';
import { show, showNotice } from './progress';
import type { Step } from './steps';
import { crashMessage, unchecked } from './unchecked';
import { combine, verdict, verdictOf, type Verdict } from './verdict';

/** Takes the steps of one of Copilot's events through the hooks, within the deadline. */
export class Hearing {
  readonly session: HookSession;
  private readonly deadline = AbortSignal.timeout(deadlineMs(process.env));
  /** Kept as they come, since the outcome of an event that was cut short hides them. */
  private readonly refusals: Verdict[] = [];
  private handOver = new HandOver();

  constructor(engine: Engine, folder: string, sessionId: string | undefined) {
    this.session = engine.session({
      ...RELAY_OPTIONS,
      folder,
      resume: sessionId,
      onNotice: (notice) => this.hear(notice),
      onStatus: show,
      handOver: (event) => this.handOver.start(this.session, event),
    });
  }

  judge(steps: Step[]): Promise<Verdict> {
    return supervise(this.session, async (cancelled) => {
      const signal = AbortSignal.any([cancelled, this.deadline]);
      const parts: Verdict[] = [];
      for (const step of steps) {
        const name = step.event.hook_event_name;
        if (step.fault && this.hasHooksOn(name)) parts.push(unchecked(name, step.fault));
        parts.push(await this.fire(step, signal));
        if (signal.aborted) break;
      }
      return combine(parts);
    });
  }

  private async fire(step: Step, signal: AbortSignal): Promise<Verdict> {
    const cutShort = (cause: string): Verdict =>
      combine([...this.refusals, unchecked(step.event.hook_event_name, cause)]);
    this.handOver = new HandOver();
    try {
      const outcome = await this.session.fire(step.event, signal);
      (await this.handOver.warnings()).forEach(show);
      if (!this.deadline.aborted) return verdictOf(outcome, step);
      return cutShort('Your hooks did not finish in the time that Copilot allows, so Hookline ended them.');
    } catch (error) {
      return cutShort(crashMessage(error));
    }
  }

  private hear(notice: Notice): void {
    if (notice.kind === 'block' || notice.kind === 'halt')
      this.refusals.push(verdict(notice.kind, notice.text));
    if (!this.deadline.aborted) showNotice(notice);
  }

  private hasHooksOn(event: string): boolean {
    const { engine, folder } = this.session;
    const judge = engine.gate.now();
    const hooks = engine.loader.groups(folder).flatMap((group) => hooksOn(group, event));
    return hooks.some((placed) => !judge.switchHold(placed));
  }
}
