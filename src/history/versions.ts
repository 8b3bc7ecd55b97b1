import { rename, rm } from 'node:fs/promises';
import path from 'node:path';
import PQueue from 'p-queue';
import * as v from 'valibot';
import { Blobs } from '../base/blobs';
import { decodeText, readIfPresent, sweepBeside, writePrivate } from '../base/files';
import { hash } from '../base/hash';
import { withLock } from '../base/lock';
import { Signal } from '../base/signal';
import { parseRecord } from '../base/values';
import { readHooksFile } from '../hooks/formats/hooksFile';
import { MAX_FILE_BYTES } from '../hooks/limits';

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
  /** Set while a later autosave may take its place. */
  autosave: v.optional(v.boolean()),
});

const index = v.object({ format: v.literal(FORMAT), versions: v.array(version) });

export type Version = v.InferOutput<typeof version>;

/** Newest first. A damaged list is set aside; the contents that it named stay beside it. */
async function readIndex(file: string): Promise<Version[]> {
  const bytes = await readIfPresent(file);
  if (!bytes) return [];
  const stored = parseRecord(bytes.toString());
  if (v.is(index, stored)) return stored.versions;
  if (Number(stored?.format) > FORMAT)
    throw new Error("This file's history was written by a newer Hookline.");
  await rename(file, `${file}.damaged-${Date.now()}`);
  return [];
}

function writeIndex(file: string, versions: Version[]): Promise<void> {
  return writePrivate(file, JSON.stringify({ format: FORMAT, versions }));
}

const MAX_VERSIONS = 10;
/** Autosaves that follow each other this closely are one version. */
const BURST_MS = 60_000;

/** The last versions of Hookline's own hook files. */
export class Versions {
  /** Gives the path of a file that has a new version. */
  readonly changed = new Signal<string>();
  private readonly queue = new PQueue({ concurrency: 1 });

  constructor(private readonly folder: string) {}

  /** Keeps the file's present content, if it is new, and gives its versions, newest first. */
  list(file: string, autosave = false): Promise<(Version & { current: boolean })[]> {
    return this.exclusively(file, async () => {
      await sweepBeside(file);
      const bytes = await readIfPresent(file);
      const versions = await this.keep(file, bytes, undefined, autosave);
      return versions.map((version, index) => ({ ...version, current: index === 0 && bytes !== undefined }));
    });
  }

  /** The version with this text was trusted or has run, so no later autosave takes its place. */
  markUsed(file: string, text: string): Promise<void> {
    return this.exclusively(file, async () => {
      const [newest, ...older] = await this.keep(file, await readIfPresent(file));
      if (newest?.autosave && decodeText(await this.contentOf(file, newest)) === text)
        await writeIndex(this.indexOf(file), [{ ...newest, autosave: undefined }, ...older]);
    });
  }

  async contentOf(file: string, version: Pick<Version, 'hash'>): Promise<Buffer> {
    const bytes = await this.blobsOf(file).get(version.hash);
    if (!bytes) throw new Error('That version is no longer stored.');
    return bytes;
  }

  /** Keeps what the file holds, lets `write` replace it, and keeps the result. No window sees it halfway. */
  replace(
    file: string,
    origin: Origin,
    write: (before: Buffer | undefined) => Promise<Buffer>,
  ): Promise<void> {
    return this.exclusively(file, async () => {
      const before = await readIfPresent(file);
      await this.keep(file, before);
      const written = await write(before);
      // The file has changed, so this must not read as a failed write. The next listing keeps the version.
      await this.keep(file, written, origin).catch(() => undefined);
    });
  }

  private async keep(
    file: string,
    bytes: Buffer | undefined,
    origin?: Origin,
    autosave = false,
  ): Promise<Version[]> {
    const versions = await readIndex(this.indexOf(file));
    const [newest] = versions;
    if (!bytes || newest?.hash === hash(bytes)) return versions;

    const blobs = this.blobsOf(file);
    const version: Version = {
      at: Math.max(Date.now(), (newest?.at ?? 0) + 1),
      hash: await blobs.put(bytes),
      size: bytes.length,
      hookCount: hookCountOf(file, bytes),
      origin: origin ?? (newest ? 'outside' : 'first'),
      autosave: (autosave && newest !== undefined) || undefined,
    };
    const continuesBurst = autosave && newest?.autosave && version.at - newest.at < BURST_MS;
    const earlier = versions.slice(continuesBurst ? 1 : 0);
    // A burst that ends where it began has changed nothing.
    const kept = earlier[0]?.hash === version.hash ? earlier : [version, ...earlier].slice(0, MAX_VERSIONS);
    await writeIndex(this.indexOf(file), kept);

    const unused = versions.filter((old) => !kept.some((other) => other.hash === old.hash));
    await Promise.all(unused.map((old) => rm(blobs.pathOf(old.hash), { force: true })));
    this.changed.emit(file);
    return kept;
  }

  private exclusively<T>(file: string, work: () => Promise<T>): Promise<T> {
    return this.queue.add(() => withLock(this.indexOf(file), work), { throwOnTimeout: true });
  }

  private blobsOf(file: string): Blobs {
    return new Blobs(path.join(this.folder, hash(file)));
  }

  private indexOf(file: string): string {
    return this.blobsOf(file).pathOf('index.json');
  }
}

function hookCountOf(file: string, bytes: Buffer): number | null {
  const content =
    bytes.length <= MAX_FILE_BYTES ? readHooksFile(file, { kind: 'read', bytes }, 'hookline') : undefined;
  return content?.readable ? content.hooks.length : null;
}
