import { statSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type { HooklineApi, Notice, Session, SessionOptions } from '../api';
import { isRecord } from '../base/values';
import { parseEvent } from '../hooks/events';
import type { Engine } from './engine';
import type { HookQuestion, HookSession } from './session';

const name = v.pipe(v.string(), v.nonEmpty('Expected a string that is not empty'));
const callback = v.optional(v.function());
const folder = v.pipe(
  v.string(),
  v.check(
    isFolder,
    ({ input }) => `Expected the absolute path of an existing folder but received "${input}"`,
  ),
);

const SCHEMAS = {
  options: v.object({
    agent: name,
    folder: v.optional(folder),
    access: v.optional(v.picklist(['ask', 'read-only'])),
    resume: v.optional(name),
    onNotice: callback,
    onStatus: callback,
  }),
  call: v.object({
    name,
    input: v.custom(isRecord, 'Expected an object'),
    id: v.optional(name),
    preview: callback,
    approve: callback,
    run: v.function(),
  }),
  signal: v.optional(v.instance(AbortSignal, 'Expected an AbortSignal, which a CancellationToken is not')),
  reason: v.optional(v.picklist(['clear', 'other'])),
};

/** What the API needs of the editor. */
interface ApiHost {
  /** Why no session may start, if there is a reason. */
  refusal(): string | undefined;
  showNotice(notice: Notice, agent: string): void;
  ask(question: HookQuestion, agent: string, signal?: AbortSignal): Promise<boolean>;
}

/** Hands out only the public methods, so that a caller can reach neither trust nor Full access. */
export function createApi(engine: Engine, host: ApiHost): HooklineApi {
  return Object.freeze({
    version: 1,
    async startSession(options: SessionOptions): Promise<Session> {
      const { agent, folder, resume, access } = checked('options', options);
      const refusal = host.refusal();
      if (refusal !== undefined) throw new Error(refusal);
      const session = engine.session({
        agent,
        folder,
        resume,
        access,
        onNotice: (notice) =>
          options.onNotice ? shielded(() => options.onNotice?.(notice)) : host.showNotice(notice, agent),
        onStatus: (message) => shielded(() => options.onStatus?.(message)),
        ask: (question, signal) => host.ask(question, agent, signal),
      });
      return publicFace(await session.start());
    },
  });
}

function publicFace(session: HookSession): Session {
  let ended = false;
  const open = (): HookSession => {
    if (ended) throw new Error('This session has ended. Start another with startSession().');
    return session;
  };
  return Object.freeze<Session>({
    id: session.id,
    folder: session.folder,
    access: session.access,
    fire: async (event, signal) => open().fire(parseEvent(event), checked('signal', signal)),
    confirm: async (outcome, signal) => open().confirm(outcome, checked('signal', signal)),
    async runTool(call, signal) {
      // The copy is not used, since the caller's methods may need their `this`.
      checked('call', call);
      return open().runTool(call, checked('signal', signal));
    },
    takeReminders: () => session.takeReminders(),
    async end(reason) {
      const why = checked('reason', reason);
      ended = true;
      await session.end(why);
    },
  });
}

/** A caller's listener can throw, as a closed chat stream does. That must not stop the hooks that follow. */
function shielded(listener: () => void): void {
  try {
    listener();
  } catch (error) {
    console.error(error);
  }
}

/** Gives a checked copy of an argument of the API. Callers may be plain JavaScript. */
function checked<Name extends keyof typeof SCHEMAS>(
  argument: Name,
  value: unknown,
): v.InferOutput<(typeof SCHEMAS)[Name]> {
  const result = v.safeParse(SCHEMAS[argument], value);
  if (result.success) return result.output;
  const [issue] = result.issues;
  const place = [argument, v.getDotPath(issue)].filter(Boolean).join('.');
  throw new TypeError(`${place} is not valid. ${issue.message}.`);
}

function isFolder(place: string): boolean {
  try {
    return path.isAbsolute(place) && statSync(place).isDirectory();
  } catch {
    return false;
  }
}
