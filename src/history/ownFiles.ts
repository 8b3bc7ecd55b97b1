import { constants, statSync } from 'node:fs';
import { access, mkdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { writeAtomically } from '../base/files';
import { isInside, realPath } from '../base/paths';
import type { Places } from '../hooks/places';
import { belongsToAnotherTool, FOLDER_FILE, PERSONAL_FILE } from '../hooks/sources/table';
import type { Origin, Version, Versions } from './versions';

const EMPTY_HOOKS_FILE = '{\n  "hooks": {}\n}\n';

/** One of the two files that Hookline may write: the personal one, or a folder's. */
export interface OwnFile {
  path: string;
  folder?: string;
}

export function ownFile(places: Places, folder?: string): OwnFile {
  return folder === undefined
    ? { path: path.join(places.hooklineHome, PERSONAL_FILE) }
    : { path: path.join(folder, FOLDER_FILE), folder };
}

/** The only code that writes hook files. Each method rejects with a sentence that names the cause. */
export class OwnFiles {
  constructor(
    private readonly places: Places,
    private readonly versions: Versions,
    /** Whether an editor holds unsaved changes to the file at this real path. */
    private readonly isDirty: (realFile: string) => boolean,
  ) {}

  /** Replaces the content with what `change` makes of it. Links and mode are kept, and so is what is replaced. */
  async write(file: OwnFile, origin: Origin, change: (before: Buffer | undefined) => Buffer): Promise<void> {
    this.targetOf(file);
    await this.versions.replace(file.path, origin, async (before) => {
      // Checked again, since waiting for the lock takes time.
      const target = this.targetOf(file);
      if (before) await assertWritable(target);
      const bytes = change(before);
      await mkdir(path.dirname(target), { recursive: true });
      await writeAtomically(target, bytes);
      return bytes;
    });
  }

  create(file: OwnFile): Promise<void> {
    return this.write(file, 'settings', (before) => before ?? Buffer.from(EMPTY_HOOKS_FILE));
  }

  async restore(file: OwnFile, version: Pick<Version, 'hash'>): Promise<void> {
    const bytes = await this.versions.contentOf(file.path, version);
    await this.write(file, 'restored', () => bytes);
  }

  /** Why the file is not Hookline's to write or to keep versions of, if it is not. */
  objectionTo({ path: file, folder }: OwnFile): string | undefined {
    const target = realPath(file);
    if (folder !== undefined && !isInside(folder, target))
      return `${file} leads outside its folder, to ${target}.`;
    if (belongsToAnotherTool(target, this.places, folder))
      return `${file} is also another tool's file (${target}).`;
    return statSync(target, { throwIfNoEntry: false })?.isFile() === false
      ? `${file} is not a regular file.`
      : undefined;
  }

  /** Where a write would land. Throws if it must not happen. */
  targetOf(file: OwnFile): string {
    const objection = this.objectionTo(file);
    if (objection) throw new Error(`${objection} Hookline does not write it.`);
    const target = realPath(file.path);
    if (this.isDirty(target))
      throw new Error(`${file.path} has unsaved changes. Save or discard them first.`);
    return target;
  }
}

/** Replacing a file needs no permission on the file itself, so a read-only one has to be noticed. */
async function assertWritable(file: string): Promise<void> {
  const allowed = await access(file, constants.W_OK).then(
    () => true,
    () => false,
  );
  if (!allowed || ((await stat(file)).mode & 0o222) === 0) throw new Error(`${file} is read-only.`);
}

/** The bytes of an edited text, with the byte-order mark that decoding dropped. */
export function withSameMark(before: Buffer | undefined, text: string): Buffer {
  return Buffer.from(before?.toString('utf8', 0, 3) === '\uFEFF' ? `\uFEFF${text}` : text);
}
