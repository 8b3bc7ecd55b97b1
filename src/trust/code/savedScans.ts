// Scans kept on disk, so that a new process confirms one with a `stat` a file instead of reading all the code again.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { hash } from '../../base/hash';
import { type Facts, type SavedFact, statsOf } from './disk';
import type { Scan } from './scan';

/** A smaller scan is as quickly made anew. */
const MIN_FACTS = 8;
const KEEP_MS = 30 * 24 * 60 * 60 * 1000;

type Saved = Omit<Scan, 'facts' | 'followed'> & { facts: SavedFact[]; followed: number[] };

export class SavedScans {
  private hasSwept = false;

  constructor(
    private readonly folder: string,
    private readonly known: Facts,
  ) {}

  /** What it gives is yet to be confirmed against the disk. */
  load(key: string): Scan | undefined {
    const file = this.fileOf(key);
    if (!statsOf(file)) return undefined;
    try {
      const [seal, text = ''] = readFileSync(file, 'utf8').split('\n');
      if (seal !== sealOf(text)) return undefined;
      const saved = JSON.parse(text) as Saved;
      const facts = saved.facts.map((fact) => this.known.restore(fact));
      return { ...saved, facts, followed: saved.followed.flatMap((index) => facts[index] ?? []) };
    } catch {
      return undefined;
    }
  }

  save(key: string, scan: Scan): void {
    if (scan.facts.length < MIN_FACTS && scan.followed.length === 0) return;
    if (scan.facts.some(({ outdated }) => outdated)) return;
    const wasFollowed = new Set(scan.followed);
    const followed = scan.facts.flatMap((fact, index) => (wasFollowed.has(fact) ? index : []));
    const text = JSON.stringify({
      ...scan,
      facts: scan.facts.map((fact) => fact.saved()),
      followed,
    } satisfies Saved);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      if (!this.hasSwept) this.sweep();
      writeFileSync(this.fileOf(key), `${sealOf(text)}\n${text}`, { mode: 0o600 });
    } catch {
      // The next process scans again.
    }
  }

  private sweep(): void {
    for (const file of readdirSync(this.folder).map((name) => path.join(this.folder, name)))
      if (Date.now() - statSync(file).mtimeMs > KEEP_MS) rmSync(file);
    this.hasSwept = true;
  }

  private fileOf(key: string): string {
    return path.join(this.folder, hash(`${__filename}\0${key}`));
  }
}

/** Tells a whole file of this build from a torn one, and from that of a build which may find other code. */
function sealOf(text: string): string {
  return hash(`${statsOf(__filename)?.mtimeMs}${text}`);
}
