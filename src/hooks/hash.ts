/** SHA-256 cut to 160 bits, which keeps stored trust small and is still out of reach of a forger. */
export function hash(data: string | Uint8Array): string {
  // Loading the module takes 2 ms, which the relay must not spend on an event that matches nothing.
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(data).digest('hex').slice(0, 40);
}
