import { isUtf8 } from 'node:buffer';
import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '../../base/errors';
import { hash } from '../../base/hash';
import { realPath } from '../../base/paths';

const MAX_MIB = 5;
const BOM = '\uFEFF';

export interface TextFile {
  /** Without the byte-order mark. */
  text: string;
  bom: boolean;
}

/** A failure that tells something of the file's text. */
export class Mismatch extends Error {
  constructor(
    readonly file: string,
    message: string,
  ) {
    super(message);
  }
}

/** Undefined if there is no such file. Refuses whatever could not be written back unharmed. */
export async function readTextFile(file: string): Promise<TextFile | undefined> {
  const stats = await stat(file).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${file} is a directory. List it with Glob.`);
  if (!stats.isFile()) throw new Error(`${file} is not a regular file.`);
  refuseHuge(file, stats.size);
  const bytes = await readFile(file);
  if (bytes.includes(0) || !isUtf8(bytes)) throw new Error(`${file} is binary, or not UTF-8 text.`);
  const text = bytes.toString();
  return { text: withoutBom(text), bom: text.startsWith(BOM) };
}

/** Writes in place, which keeps links, owner and mode, and respects a read-only file. */
export async function writeTextFile(file: string, { text, bom }: TextFile): Promise<void> {
  await mkdir(path.dirname(realPath(file)), { recursive: true });
  await writeFile(file, bom ? BOM + text : text);
}

export function refuseHuge(file: string, bytes: number): void {
  if (bytes > MAX_MIB * 2 ** 20)
    throw new Error(`${file} is too large (over ${MAX_MIB} MiB). Use Grep or Bash.`);
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

export function isMostlyCrlf(text: string): boolean {
  return text.split('\r\n').length > text.split(/(?<!\r)\n/).length;
}

export function toCrlf(text: string): string {
  return text.replace(/\r?\n/g, '\r\n');
}

/** What the model last knew each file to hold. */
export class SeenFiles {
  private readonly digests = new Map<string, string>();

  remember(file: string, text: string): void {
    this.digests.set(realPath(file), hash(text));
  }

  has(file: string): boolean {
    return this.digests.has(realPath(file));
  }

  compare(file: string, text: string): 'unseen' | 'same' | 'changed' {
    const known = this.digests.get(realPath(file));
    if (known === undefined) return 'unseen';
    return known === hash(text) ? 'same' : 'changed';
  }
}
