// Every run and event, by every route. Each project has a folder of JSON lines, to which any process may append.
// Nothing is ever rewritten: room is made by deleting whole files, so a crash or a full disk loses no earlier entry.
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { quietly } from '../base/errors';
import { namesIn, readPart } from '../base/files';
import { hash, newId } from '../base/hash';
import { isInside, realPath } from '../base/paths';
import { addIfNew, parseLines } from '../base/values';
import type { EventTrace } from '../engine/engine';
import { type Places, statePath } from '../hooks/places';
import { projectFolders } from '../hooks/sources/table';
import { isRun, isTrace, type JournalRun } from './entries';
import { emptyInbox, inboxesIn } from './inbox';
import { isUneventful } from './runs';

export const DAY_MS = 24 * 60 * 60 * 1000;
export const KEEP_MS = 30 * DAY_MS;
export const MAX_JOURNAL_BYTES = 20_000_000;
/** What is left after making room. The rest is for the files that are still growing. */
const TRIMMED_BYTES = MAX_JOURNAL_BYTES - 2_000_000;
const MAX_EVENT_BYTES = 2_000_000;
const FILE_BYTES = 128 * 1024;
/** Holds the path that a project's name is the hash of. */
const FOLDER_NOTE = 'folder';

/** In the order in which they are given up. */
const KINDS = ['events', 'quiet', 'runs'] as const;
type Kind = (typeof KINDS)[number];

interface Part {
  file: string;
  kind: Kind;
  size: number;
  changedAt: number;
  /** Stays when the file is renamed. */
  identity: string;
}

/** The runs and events of one call. */
export interface Batch {
  runs: JournalRun[];
  traces: EventTrace[];
}

export class Journal {
  /** Its name carries the format. */
  private readonly root: string;
  private readonly folderOf = new Map<string, string>();

  constructor(private readonly places: Places) {
    this.root = statePath(places, 'journal-1');
  }

  /** Throws if it cannot be written. */
  add(folder: string, batch: Batch): void {
    const project = hash(folder);
    this.addTo(project, batch);
    const note = path.join(this.root, project, FOLDER_NOTE);
    if (!existsSync(note)) quietly(() => writeFileSync(note, folder, { mode: 0o600 }));
  }

  /** Gives the runs of these folders, or of all, a file at a time and in no order. */
  *runs(folders: readonly string[] | undefined, since = 0): Generator<JournalRun[]> {
    const from = Math.max(since, Date.now() - KEEP_MS);
    const seen = new Set<string>();
    for (const part of this.partsOf(folders))
      if (part.kind !== 'events' && part.changedAt >= from)
        yield (parseLines(textOf(part, 0).text) as object[])
          .filter(isRun)
          .filter(({ id, at }) => at >= from && addIfNew(seen, id));
  }

  /** Gives a reader that yields what has been added since it was last used. It starts at files that changed after `since`. */
  follower(since: (kind: 'runs' | 'events') => number): (folders: readonly string[]) => Generator<Batch> {
    let offsets = new Map<string, number>();
    const partsOf = (folders: readonly string[]): Part[] =>
      this.partsOf(folders).sort((a, b) => a.changedAt - b.changedAt);
    return function* (folders) {
      const before = offsets;
      offsets = new Map();
      for (const part of partsOf(folders)) {
        const known =
          before.get(part.identity) ??
          (part.changedAt < since(part.kind === 'events' ? 'events' : 'runs') ? part.size : 0);
        const { text, end } = known < part.size ? textOf(part, known) : { text: '', end: known };
        offsets.set(part.identity, end);
        // A few lines at a time, so that the editor can pause between them.
        for (const [lines] of text.matchAll(/(?:[^\n]*\n){1,100}/g)) {
          const entries: object[] = parseLines(lines);
          yield { runs: entries.filter(isRun), traces: entries.filter(isTrace) };
        }
      }
    };
  }

  clear(folders: readonly string[]): void {
    const projects = this.projectsOf(folders);
    // Otherwise what waits in an inbox would come back.
    this.takeInboxes(projects);
    for (const project of projects) rmSync(path.join(this.root, project), { recursive: true, force: true });
  }

  /** A folder's hooks also run in its subfolders and in worktrees inside it, whose runs are filed apart. */
  private projectsOf(folders: readonly string[]): string[] {
    const below = namesIn(this.root).filter((project) => {
      const own = this.folderOf.get(project) ?? this.findFolderOf(project);
      if (!own || !folders.some((folder) => folder !== own && isInside(folder, own))) return false;
      return projectFolders(own, realPath(this.places.home)).some(({ folder }) => folders.includes(folder));
    });
    return [...new Set([...folders.map(hash), ...below])];
  }

  private findFolderOf(project: string): string | undefined {
    const folder = quietly(() => readFileSync(path.join(this.root, project, FOLDER_NOTE), 'utf8'));
    if (folder === undefined || hash(folder) !== project) return undefined;
    this.folderOf.set(project, folder);
    return folder;
  }

  private addTo(project: string, { runs, traces }: Batch): void {
    this.append(
      project,
      'runs',
      runs.filter((run) => !isUneventful(run)),
    );
    this.append(project, 'quiet', runs.filter(isUneventful));
    this.append(project, 'events', traces);
  }

  private append(project: string, kind: Kind, entries: object[]): void {
    if (entries.length === 0) return;
    const stem = path.join(this.root, project, `${kind}-${new Date().toISOString().slice(0, 10)}`);
    // The first line break ends whatever a crash has left of an entry.
    const bytes = Buffer.from(`\n${entries.map((entry) => JSON.stringify(entry)).join('\n')}\n`);
    const open = (): number => openSync(`${stem}.jsonl`, 'a', 0o600);
    const descriptor =
      quietly(open) ?? (mkdirSync(path.dirname(stem), { recursive: true, mode: 0o700 }), open());
    let size: number;
    try {
      writeFileSync(descriptor, bytes);
      ({ size } = fstatSync(descriptor));
    } finally {
      closeSync(descriptor);
    }
    if (size >= FILE_BYTES) quietly(() => renameSync(`${stem}.jsonl`, `${stem}-${newId()}.jsonl`));
    if (size >= FILE_BYTES || size === bytes.length) this.makeRoom();
  }

  private makeRoom(): void {
    const parts = namesIn(this.root).flatMap((project) => this.partsIn(project));
    parts.sort((a, b) => KINDS.indexOf(b.kind) - KINDS.indexOf(a.kind) || b.changedAt - a.changedAt);
    // Events have room of their own, so that neither kind crowds the other out.
    const room = { events: MAX_EVENT_BYTES, runs: TRIMMED_BYTES - MAX_EVENT_BYTES };
    for (const { file, kind, size, changedAt } of parts) {
      const isOld = Date.now() - changedAt > KEEP_MS;
      if (isOld || (room[kind === 'events' ? 'events' : 'runs'] -= size) < 0) quietly(() => rmSync(file));
    }
    // Not recursively, since another process may have just added a file.
    for (const folder of namesIn(this.root).map((project) => path.join(this.root, project)))
      if (namesIn(folder).join() === FOLDER_NOTE)
        quietly(() => (rmSync(path.join(folder, FOLDER_NOTE)), rmdirSync(folder)));
  }

  /** What still waits in an inbox joins the journal first. */
  private partsOf(folders: readonly string[] | undefined): Part[] {
    const projects = folders
      ? this.projectsOf(folders)
      : [...new Set([...namesIn(this.root), ...inboxesIn(this.places)])];
    this.takeInboxes(projects);
    return projects.flatMap((project) => this.partsIn(project));
  }

  private takeInboxes(projects: string[]): void {
    for (const project of projects)
      quietly(() => emptyInbox(this.places, project, (batch) => this.addTo(project, batch)));
  }

  private partsIn(project: string): Part[] {
    return namesIn(path.join(this.root, project)).flatMap((name) => {
      const file = path.join(this.root, project, name);
      const kind = KINDS.find((one) => name.startsWith(`${one}-`));
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!kind || !stats?.isFile()) return [];
      return {
        file,
        kind,
        size: stats.size,
        changedAt: stats.mtimeMs,
        identity: `${stats.ino} ${stats.birthtimeMs}`,
      };
    });
  }
}

/** The whole lines from `start` on, and where they end. */
function textOf({ file, size }: Part, start: number): { text: string; end: number } {
  const bytes = readPart(file, start, size - start);
  const length = bytes.lastIndexOf('\n') + 1;
  return { text: bytes.toString('utf8', 0, length), end: start + length };
}
