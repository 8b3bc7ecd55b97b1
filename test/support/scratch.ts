import { chmodSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROOT = path.resolve(__dirname, '../..');

const made: string[] = [];
process.on('exit', () => made.forEach((dir) => rmSync(dir, { recursive: true, force: true })));

/** An empty folder that is removed when the tests end. */
export function scratchDir(name = 'dir') {
  const parent = realpathSync(mkdtempSync(path.join(tmpdir(), 'hookline-test-')));
  made.push(parent);
  const dir = path.join(parent, name);
  mkdirSync(dir);
  return dir;
}

/** Writes text, bytes or (as JSON) an object. A file that starts with `#!` is made executable. */
export function write(dir, file, content) {
  const target = path.join(dir, file);
  mkdirSync(path.dirname(target), { recursive: true });
  const raw = typeof content === 'string' || Buffer.isBuffer(content);
  writeFileSync(target, raw ? content : JSON.stringify(content, null, 2));
  if (typeof content === 'string' && content.startsWith('#!')) chmodSync(target, 0o755);
  return target;
}

/** The whole environment of anything a test starts. */
export function cleanEnv(home, extra = {}) {
  return { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...extra };
}

/** Waits until `check` gives something truthy, and returns it. */
export async function eventually(check, what = String(check), timeoutMs = 15_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for: ${what}`);
}
