import * as v from 'valibot';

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
  scripts: v.array(text),
});

const fileChange = v.object({
  name: text,
  lines: v.array(v.object({ kind: v.picklist(['added', 'removed', 'same', 'gap']), text })),
});

const reviewView = v.object({
  groupKey: text,
  fingerprint: text,
  title: text,
  body: text,
  /** The label of the button that approves. Absent if nothing waits for approval. */
  action: optionalText,
  firstTime: v.boolean(),
  hookChanges: v.array(fileChange),
  scriptChanges: v.array(fileChange),
  hooks: v.array(hookFacts),
});

function message<const T extends string, E extends v.ObjectEntries>(
  type: T,
  entries: E,
): v.ObjectSchema<{ type: v.LiteralSchema<T, undefined> } & E, undefined> {
  return v.object({ type: v.literal(type), ...entries });
}

export const toPanel = v.variant('type', [message('review', { review: v.optional(reviewView) })]);

export const toHost = v.variant('type', [
  message('ready', {}),
  message('trust', { groupKey: text, fingerprint: text }),
  message('notNow', { groupKey: text, fingerprint: text }),
  message('closeReview', {}),
]);

export type ToPanel = v.InferOutput<typeof toPanel>;
export type ToHost = v.InferOutput<typeof toHost>;
export type HookFacts = v.InferOutput<typeof hookFacts>;
export type FileChangeView = v.InferOutput<typeof fileChange>;
export type ReviewView = v.InferOutput<typeof reviewView>;
