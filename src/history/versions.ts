import { rm } from 'node:fs/promises';
import path from 'node:path';
import { hash } from '../hooks/hash';
import { MAX_FILE_BYTES } from '../hooks/limits';
import { readHooksFile } from '../hooks/parse/hooksFile';
import { Signal } from '../hooks/signal';
import { sweepBeside } from './atomicWrite';
import { Blobs } from './blobs';
import { withLock } from './lock';
import { Queue } from './queue';
import { readIfPresent } from './readIfPresent';
import { readIndex, writeIndex, type Origin, type Version } from './versionIndex';

const MAX_VERSIONS = 10;
/** Autosaves that follow each other this closely are one version. */
const BURST_MS = 60_000;

/** The last versions of Hookline's own hook files. */
export class Versions {
  /** Gives the path of a file that has a new version. */
  readonly changed = new Signal<string>();
  private readonly queue = new Queue();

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
    return this.queue.add(() => withLock(this.indexOf(file), work));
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
