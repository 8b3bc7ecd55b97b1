import { statSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { isRecord } from '../hooks/values';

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
    approve: callback,
    run: v.function(),
  }),
  signal: v.optional(v.instance(AbortSignal, 'Expected an AbortSignal, which a CancellationToken is not')),
  reason: v.optional(v.picklist(['clear', 'other'])),
};

/** Gives a checked copy of an argument of the API. Callers may be plain JavaScript. */
export function checked<Name extends keyof typeof SCHEMAS>(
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
