import path from 'node:path';
import { DirectoryCache, FileCache } from '../../base/fileCache';
import { decodeText } from '../../base/files';
import { realPath } from '../../base/paths';
import { atOnce, shared, type Work } from '../../base/slices';
import { getOrAdd, memoize } from '../../base/values';
import { Document, Unreadable } from '../formats/document';
import { type HooksFile, readingOf, unreadableFile } from '../formats/hooksFile';
import { parseAhead } from '../formats/parseAhead';
import type { Format } from '../formats/table';
import { MAX_FILE_BYTES } from '../limits';
import type { GroupFile, Source, SourceDirectory } from './group';

const MAX_REMEMBERED = 5000;

const realPathOf = memoize((content: HooksFile) => realPath(content.document.file));

/** The same for every route to one file. */
export function realPathOfFile(file: GroupFile): string {
  return file.content ? realPathOf(file.content) : file.path;
}

/** Each is done at most once. `parse` only makes `read` quicker. */
interface Reading {
  parse: () => Work;
  read: () => Work<HooksFile>;
}

/** Reads files as they are right now. An unchanged file gives the same content object. */
export class Reader {
  private readonly caches = new Map<Format, FileCache<Reading>>();
  private readonly directories = new DirectoryCache();
  private readonly faults = new Map<string, HooksFile>();
  private readonly paths = new Map<string, Map<string, string>>();

  /** The source's files that are worth listing. */
  filesOf(source: Source): GroupFile[] {
    const files = source.files.map(({ name, format }) => this.file(source.path, name, format));
    if (source.directory) files.push(...this.filesIn(source.path, source.directory));
    return files.filter(({ format, content }) =>
      format === 'stray' ? content?.problems.length : content || format === 'hookline',
    );
  }

  file(root: string, name: string, format: Format): GroupFile {
    const file = this.join(root, name);
    const reading = this.readingOf(file, format);
    return { name, path: file, format, content: reading && atOnce(reading.read()) };
  }

  /** Does in small pieces what the next call for the source's files would do in one. */
  *readAhead(source: Source): Work {
    for (const { name, format } of source.files) {
      const reading = this.readingOf(this.join(source.path, name), format);
      if (!reading) continue;
      yield* reading.parse();
      yield* reading.read();
    }
  }

  /** Empty if the directory cannot be listed. */
  namesIn(directory: string): string[] {
    const found = this.directories.get(directory);
    return 'names' in found ? found.names : [];
  }

  /** Stands for something whose hooks cannot be had. */
  fault(file: Omit<GroupFile, 'content'>, message: string): GroupFile {
    const make = (): HooksFile =>
      unreadableFile(new Document(file.path, ''), file.format, new Unreadable(message));
    return { ...file, content: getOrAdd(this.faults, `${file.path}\0${message}`, make, MAX_REMEMBERED) };
  }

  forget(): void {
    this.caches.clear();
    this.directories.clear();
  }

  private readingOf(file: string, format: Format): Reading | undefined {
    const make = (): FileCache<Reading> =>
      new FileCache(MAX_FILE_BYTES, (content, found) => ({
        parse: shared(() => parseAhead(content.kind === 'read' ? decodeText(content.bytes) : '')),
        read: shared(() => readingOf(found, content, format)),
      }));
    return getOrAdd(this.caches, format, make).get(file);
  }

  private filesIn(root: string, { name, pattern, format }: SourceDirectory): GroupFile[] {
    const directory = this.join(root, name);
    const found = this.directories.get(directory);
    if ('cause' in found)
      return [
        this.fault(
          { name: `${name}/`, path: directory, format },
          `The folder cannot be read: ${found.cause}.`,
        ),
      ];
    return found.names
      .filter((entry) => pattern.test(entry))
      .map((entry) => this.file(root, `${name}/${entry}`, format));
  }

  /** Joining costs about as much as the `stat` that follows. */
  private join(root: string, name: string): string {
    const known = getOrAdd(this.paths, root, () => new Map<string, string>(), MAX_REMEMBERED);
    return getOrAdd(known, name, () => path.join(root, name), MAX_REMEMBERED);
  }
}
