import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';

const MAX_FILE_BYTES = 32 * 2 ** 20;
/** Most files fit, and then need neither a `stat` nor memory of their own. */
const shared = Buffer.allocUnsafe(256 * 1024);

/** A file's content, valid until the next call. Undefined if it is too large or unreadable. */
export function readBytes(file: string): Buffer | undefined {
  try {
    const descriptor = openSync(file, 'r');
    try {
      return readOpened(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}

function readOpened(descriptor: number): Buffer | undefined {
  for (let size = 0; size < shared.length;) {
    const read = readSync(descriptor, shared, size, shared.length - size, null);
    if (read === 0) return shared.subarray(0, size);
    size += read;
  }
  if (fstatSync(descriptor).size > MAX_FILE_BYTES) return undefined;
  return Buffer.concat([shared, readFileSync(descriptor)]);
}
