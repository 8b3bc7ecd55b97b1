import { rename } from 'node:fs/promises';
import * as v from 'valibot';
import { parseRecord } from '../hooks/values';
import { writePrivate } from './privateFiles';
import { readIfPresent } from './readIfPresent';

const FORMAT = 1;

export const ORIGINS = {
  chat: 'From a chat',
  settings: 'From Settings',
  restored: 'Restored',
  outside: 'Edited outside the app',
  first: 'First version seen',
};

export type Origin = keyof typeof ORIGINS;

const version = v.object({
  /** Unique among a file's versions. */
  at: v.number(),
  hash: v.string(),
  size: v.number(),
  /** Null if the content cannot be loaded. */
  hookCount: v.nullable(v.number()),
  origin: v.picklist(Object.keys(ORIGINS) as Origin[]),
  autosave: v.optional(v.boolean()),
});

const index = v.object({ format: v.literal(FORMAT), versions: v.array(version) });

export type Version = v.InferOutput<typeof version>;

/** Newest first. A damaged list is set aside; the contents that it named stay beside it. */
export async function readIndex(file: string): Promise<Version[]> {
  const bytes = await readIfPresent(file);
  if (!bytes) return [];
  const stored = parseRecord(bytes.toString());
  if (v.is(index, stored)) return stored.versions;
  if (Number(stored?.format) > FORMAT)
    throw new Error("This file's history was written by a newer Hookline.");
  await rename(file, `${file}.damaged-${Date.now()}`);
  return [];
}

export function writeIndex(file: string, versions: Version[]): Promise<void> {
  return writePrivate(file, JSON.stringify({ format: FORMAT, versions }));
}
