import * as v from 'valibot';
import { storedRun } from '../history/runs';
import type { HookStatus } from '../status/hookStatus';

/** Every message between the panel and the extension. Both sides check what they receive against these. */

const text = v.string();
const optionalText = v.optional(text);

const hookFacts = v.object({
  id: text,
  event: text,
  matcher: text,
  command: text,
  options: v.array(v.tuple([text, text])),
  source: text,
  /** Absent for a rule. */
  watches: optionalText,
  risks: v.array(text),
});

const hookStatus = v.object({
  state: v.picklist(['active', 'off', 'withheld', 'broken', 'idle']),
  badge: optionalText,
  approvable: v.optional(v.boolean()),
  inFullAccess: v.optional(v.boolean()),
}) satisfies v.GenericSchema<HookStatus>;

const hookView = v.object({
  ...hookFacts.entries,
  /** Absent for a hook without a switch. */
  on: v.optional(v.boolean()),
  status: hookStatus,
  testable: v.boolean(),
  /** The agents that run it by themselves, outside Hookline's trust and switches. */
  runBy: v.array(text),
});

const fileView = v.object({
  path: text,
  label: text,
  own: v.boolean(),
  failed: v.boolean(),
  badge: optionalText,
  summary: optionalText,
});

const trustView = v.object({
  label: text,
  since: v.optional(v.number()),
  /** Where it was given, to follow the time. */
  where: optionalText,
  hint: text,
  reviewLabel: optionalText,
  /** The user has something to decide. */
  waits: v.boolean(),
  canStop: v.boolean(),
});

const groupView = v.object({
  key: text,
  title: text,
  where: text,
  collapsed: v.boolean(),
  trust: v.optional(trustView),
  /** Set if its hooks read the transcript, or have been given it alone. */
  transcript: v.optional(v.picklist(['wanted', 'shared'])),
  files: v.array(fileView),
  hookIds: v.array(text),
});

const problemView = v.object({
  severity: v.picklist(['error', 'warning']),
  message: text,
  file: text,
  line: v.number(),
  source: text,
});

/** A hook that only its own agent runs, or a file of them that failed to load. */
const nativeView = v.object({
  event: optionalText,
  matcher: optionalText,
  command: optionalText,
  failed: v.optional(v.boolean()),
  badge: text,
  file: text,
  line: v.number(),
  source: text,
});

const overview = v.object({
  runHooks: v.boolean(),
  alerts: v.array(text),
  groups: v.array(groupView),
  native: v.array(nativeView),
  problemCount: v.number(),
  problems: v.array(problemView),
  lastGoodScan: v.optional(v.number()),
});

const agentView = v.object({
  name: text,
  state: v.picklist(['active', 'idle', 'off', 'broken']),
  label: text,
  causes: v.optional(v.array(text)),
  last: v.optional(v.object({ at: v.number(), event: text })),
  /** Absent for what runs inside the editor. */
  connection: v.optional(v.object({ connected: v.boolean(), terms: text })),
});

const tally = { runs: v.number(), blocked: v.number(), asked: v.number(), failed: v.number() };
const tallies = { ...tally, series: v.array(v.object(tally)) };

const activityView = v.object({
  days: v.number(),
  steps: v.array(v.number()),
  agents: v.array(v.object({ name: text, ...tallies })),
  hooks: v.array(
    v.object({
      id: text,
      command: text,
      event: optionalText,
      ...tallies,
      medianMs: v.number(),
      p95Ms: v.number(),
      totalMs: v.number(),
    }),
  ),
  moreHooks: v.number(),
});

const version = { at: v.number(), hash: text };
const versionView = v.object({ ...version, origin: text, facts: v.array(text), current: v.boolean() });

const testResult = v.object({
  verdicts: v.array(text),
  streams: v.array(v.tuple([text, text])),
  savable: v.optional(v.boolean()),
});

const fileChange = v.object({
  name: text,
  lines: v.array(v.object({ kind: v.picklist(['added', 'removed', 'same', 'gap']), text })),
});

const reviewView = v.object({
  groupKey: text,
  ticket: text,
  title: text,
  body: text,
  /** The label of the button that approves. Absent if nothing waits for approval. */
  action: optionalText,
  coverage: text,
  alerts: v.array(text),
  isChange: v.boolean(),
  hookChanges: v.array(fileChange),
  /** About the files. */
  summary: text,
  files: v.array(v.object({ name: text, badge: optionalText })),
  filesOpen: v.boolean(),
  hooks: v.array(hookFacts),
});

function message<const T extends string, E extends v.ObjectEntries>(
  type: T,
  entries: E,
): v.ObjectSchema<{ type: v.LiteralSchema<T, undefined> } & E, undefined> {
  return v.object({ type: v.literal(type), ...entries });
}

export const toPanel = v.variant('type', [
  /** `hooks` has only those that are new or changed. */
  message('overview', { overview, hooks: v.array(hookView) }),
  /** `runs` has only the hooks whose runs changed. */
  message('runs', { runs: v.record(text, v.array(storedRun)) }),
  message('activity', { activity: activityView }),
  message('showActivity', {}),
  message('agents', { agents: v.array(agentView) }),
  message('versions', { file: text, versions: v.array(versionView), failure: optionalText }),
  /** Opens a hook's test. */
  message('sample', { hookId: text, sample: text }),
  message('tested', { hookId: text, result: testResult }),
  message('review', { review: v.optional(reviewView) }),
  message('content', { ticket: text, index: v.number(), lines: fileChange.entries.lines }),
]);

export const toHost = v.variant('type', [
  message('ready', {}),
  /** Without a group, back to the overview. */
  message('review', { groupKey: optionalText }),
  message('content', { ticket: text, index: v.number() }),
  message('trust', { groupKey: text, ticket: text }),
  message('notNow', { ticket: text }),
  message('stopTrusting', { groupKey: text }),
  message('runHooks', { on: v.boolean() }),
  message('switch', { hookId: text, on: v.boolean() }),
  message('shareTranscript', { groupKey: text, on: v.boolean() }),
  message('openHook', { hookId: text }),
  message('openFile', { file: text, line: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))) }),
  message('history', { file: text }),
  message('view', { file: text, ...version }),
  message('restore', { file: text, ...version }),
  message('clearRuns', { hookId: text }),
  message('sample', { hookId: text }),
  message('test', { hookId: text, event: text }),
  message('cancelTest', { hookId: text }),
  message('saveCase', { hookId: text }),
  /** Without days, the view has been left. */
  message('activity', { days: v.optional(v.picklist([1, 7, 30])) }),
  message('export', {}),
  message('why', {}),
  message('connect', { agent: text, on: v.boolean() }),
  message('rescan', {}),
]);

export type ToPanel = v.InferOutput<typeof toPanel>;
export type ToHost = v.InferOutput<typeof toHost>;
export type Overview = v.InferOutput<typeof overview>;
export type ActivityView = v.InferOutput<typeof activityView>;
export type AgentView = v.InferOutput<typeof agentView>;
export type GroupView = v.InferOutput<typeof groupView>;
export type NativeView = v.InferOutput<typeof nativeView>;
export type TrustView = v.InferOutput<typeof trustView>;
export type FileView = v.InferOutput<typeof fileView>;
export type VersionView = v.InferOutput<typeof versionView>;
export type HookFacts = v.InferOutput<typeof hookFacts>;
export type HookView = v.InferOutput<typeof hookView>;
export type ReviewView = v.InferOutput<typeof reviewView>;
export type TestResult = v.InferOutput<typeof testResult>;
export type FileChangeView = v.InferOutput<typeof fileChange>;
