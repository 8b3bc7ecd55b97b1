import { spawn } from 'node:child_process';
import type { HookEvent } from '../api';
import type { HookSession } from '../hooks/session';
import type { HookSessionOptions } from '../hooks/sessionOptions';
import { readStdinJson } from './input';
import { RELAY_OPTIONS } from './relay/options';
import { Pending } from './relay/pending';
import { openEngine, supervise } from './runtime';

/** Internal: only another copy of the command line calls it. */
const HAND_OVER_COMMAND = 'run-handed-over';

interface Parcel {
  event: HookEvent;
  options: Pick<HookSessionOptions, 'agent' | 'folder' | 'access' | 'fingerprints' | 'resume'>;
}

/** Gives an event's async hooks to a detached copy of this program, so that they outlive the call. */
export class HandOver {
  private delivery?: Promise<string[]>;

  /** The copy runs all of the event's async hooks, so only the first call starts one. */
  start(session: HookSession, event: HookEvent): void {
    const { agent, fingerprints } = session.options;
    const { folder, access, id: resume } = session;
    this.delivery ??= deliver({ event, options: { agent, folder, access, fingerprints, resume } }).then(
      () => [],
      (error: Error) => [`The async hooks could not be started: ${error.message}`],
    );
  }

  /** Waits until the event is on its way, but not for the hooks. */
  async warnings(): Promise<string[]> {
    return (await this.delivery) ?? [];
  }
}

function deliver(parcel: Parcel): Promise<void> {
  return new Promise((resolve, reject) => {
    // With a share in our output, the copy would keep the caller waiting for its end.
    const copy = spawn(process.execPath, [__filename, HAND_OVER_COMMAND], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      windowsHide: true,
    });
    copy.on('error', reject).unref();
    copy.stdin.on('error', reject).on('finish', resolve).end(JSON.stringify(parcel));
  });
}

/** The copy's side. It reads the hooks afresh and takes them through the trust gate itself. */
export async function runHandedOver(): Promise<number> {
  const { event, options } = readStdinJson() as Parcel;
  const { engine } = openEngine();
  const relayed = options.agent === RELAY_OPTIONS.agent;
  const session = engine.session({
    ...(relayed && RELAY_OPTIONS),
    ...options,
    asyncOnly: true,
    singleEvent: true,
  });
  await supervise(session, async (cancelled) => {
    await session.fire(event, cancelled);
    await engine.background.idle();
    if (relayed) await new Pending(engine.places, session.id).addReminders(session.takeReminders());
  });
  return 0;
}
