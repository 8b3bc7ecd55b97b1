import { createHash } from 'node:crypto';

/** SHA-256 cut to 160 bits, which keeps stored trust small and is still out of reach of a forger. */
export function hash(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 40);
}

/** Tells entries of a history apart. */
export function newId(): string {
  return Math.random().toString(36).slice(2, 12);
}
