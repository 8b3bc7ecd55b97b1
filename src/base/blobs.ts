import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { hash } from './hash';
import { writePrivate } from './files';

/** Contents stored under their hash. */
export class Blobs {
  constructor(private readonly folder: string) {}

  async put(content: string | Buffer): Promise<string> {
    const name = hash(content);
    if (!(await this.get(name))) await writePrivate(this.pathOf(name), content);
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
