import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { makePrivateParent, writePrivate } from './files';
import { hash } from './hash';

/** Contents stored under their hash. */
export class Blobs {
  /** A `quick` write does not wait for the disk. After a crash that content is missing, but never wrong. */
  constructor(
    readonly folder: string,
    private readonly writes: 'lasting' | 'quick' = 'lasting',
  ) {}

  async put(content: string | Buffer): Promise<string> {
    const name = hash(content);
    const file = this.pathOf(name);
    if (await this.get(name)) return name;
    if (this.writes === 'lasting') await writePrivate(file, content);
    else await makePrivateParent(file).then(() => writeFile(file, content, { mode: 0o600 }));
    return name;
  }

  /** Undefined if it is missing or no longer what was stored. */
  async get(name: string): Promise<Buffer | undefined> {
    const content = await readFile(this.pathOf(name)).catch(() => undefined);
    return content && hash(content) === name ? content : undefined;
  }

  pathOf(name: string): string {
    return path.join(this.folder, path.basename(name));
  }
}
