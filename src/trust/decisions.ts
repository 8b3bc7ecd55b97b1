import path from 'node:path';
import { gitRootOf, isIgnoredByGit, mainCheckoutOf } from '../base/git';
import { isInside } from '../base/paths';
import { getOrAdd } from '../base/values';
import { folderOfKey } from '../hooks/sources/group';
import {
  type Brought,
  type Change,
  type Entry,
  type Grant,
  MIGRATED,
  type Records,
  type Roster,
  type Stored,
} from './records';

export type HookPowers = 'full' | 'limited';

export interface Settings {
  hookPowers: HookPowers;
  watchScripts: boolean;
  shareTranscript: boolean;
  runTogether: boolean;
  recordInputs: boolean;
}

export const MASTER_SWITCH = 'all';
/** A revocation under this key ends every earlier grant, in every profile. */
export const EVERY_GROUP = '*';

/** Reads settings from wherever they are kept. Any unexpected value gives the default. */
export function readSettings(get: (name: keyof Settings) => unknown): Settings {
  return {
    hookPowers: get('hookPowers') === 'limited' ? 'limited' : 'full',
    watchScripts: get('watchScripts') !== false,
    shareTranscript: get('shareTranscript') === true,
    runTogether: get('runTogether') === true,
    recordInputs: get('recordInputs') === true,
  };
}

/** Where the gate gets the user's decisions from: the editor's store, or the ledger alone. */
export interface DecisionSource {
  /** The same object for as long as nothing has changed. */
  current(): Decisions;
  /** Stores bookkeeping in the background, where this source can write. */
  remember(change: Change): void;
}

export function subKey(groupKey: string, name: string): string {
  return `${groupKey}\n${name}`;
}

/** A worktree's hook has an id of its own, and behind it the switch of its main checkout's hook. */
export function switchOf(hookId: string): string {
  const end = hookId.indexOf('@');
  return end < 0 ? hookId : hookId.slice(0, end);
}

export function transcriptSwitch(groupKey: string): string {
  return subKey(groupKey, 'transcript');
}

function keyInMainCheckout(groupKey: string): string[] {
  const [, kind, place = ''] = /^(folder|plugin):(.*)$/s.exec(groupKey) ?? [];
  const root = path.isAbsolute(place) ? gitRootOf(place) : undefined;
  const main = root && mainCheckoutOf(root);
  return main ? [`${kind}:${path.join(main, path.relative(root, place))}`] : [];
}

/** What the user has decided, at one moment. */
export class Decisions {
  readonly records: Records;
  /** Set when stored trust cannot be read. Nothing is trusted then. */
  readonly fault?: string;
  readonly awaitsMigration: boolean;
  private readonly keys = new Map<string, string[]>();
  private names?: Map<string, string[]>;

  constructor(
    { records, fault, hasOldTrust = false }: Stored,
    readonly settings: Settings,
  ) {
    this.records = records;
    this.fault = fault;
    this.awaitsMigration = hasOldTrust && fault === undefined && !records.settings[MIGRATED];
  }

  get runHooks(): boolean {
    return this.isOn(MASTER_SWITCH);
  }

  /** The folders that have been open in the editor, or have been trusted. */
  get folders(): string[] {
    const trusted = Object.keys(this.records.grants).flatMap((key) => folderOfKey(key) ?? []);
    return [...new Set([...Object.keys(this.records.folders), ...trusted])];
  }

  isOn(hookId: string): boolean {
    return this.records.switches[switchOf(hookId)]?.value ?? true;
  }

  /** Whether the group's hooks get the chat's transcript, by the setting or by a choice for them alone. */
  sharesTranscript(groupKey: string): boolean {
    return (
      this.settings.shareTranscript ||
      this.keysOf(groupKey).some(
        (key) => this.unrevoked(groupKey, this.records.switches[transcriptSwitch(key)])?.value,
      )
    );
  }

  /** The group's key, and in a worktree that of the same group in the main checkout, whose decisions it shares. */
  keysOf(groupKey: string): string[] {
    return getOrAdd(this.keys, groupKey, () => [groupKey, ...keyInMainCheckout(groupKey)]);
  }

  /** Whether a worktree may be without this file of its main checkout: git leaves it behind, or the main checkout's hooks run there too. */
  mayLack(groupKey: string, name: string): boolean {
    const [own = '', main] = this.keysOf(groupKey).map(folderOfKey);
    if (main === undefined || this.records.scripts[subKey(groupKey, name)]) return false;
    return name.includes('.local.') || isInside(main, own) || isIgnoredByGit(path.join(main, name));
  }

  revokedAt(groupKey: string): number {
    return Math.max(
      ...[EVERY_GROUP, ...this.keysOf(groupKey)].map((key) => this.records.revocations[key]?.at ?? 0),
    );
  }

  /** The group's own grant first. */
  grants(groupKey: string): Entry<Grant>[] {
    return this.keysOf(groupKey).flatMap((key) => this.unrevoked(groupKey, this.records.grants[key]) ?? []);
  }

  grant(groupKey: string): Entry<Grant> | undefined {
    return this.grants(groupKey)[0];
  }

  approvedContents(groupKey: string, script: string): string[] {
    return this.keysOf(groupKey).flatMap(
      (key) => this.unrevoked(groupKey, this.records.scripts[subKey(key, script)])?.value ?? [],
    );
  }

  /** By folder or plugin, the files that have ever been approved. */
  get scriptNames(): ReadonlyMap<string, string[]> {
    if (this.names) return this.names;
    const names = new Map<string, string[]>();
    for (const key of Object.keys(this.records.scripts)) {
      const at = key.indexOf('\n');
      getOrAdd(names, key.slice(0, at), () => []).push(key.slice(at + 1));
    }
    return (this.names = names);
  }

  /** The files of a folder or plugin of which some content is approved. */
  approvedNames(groupKey: string): string[] {
    const names = this.keysOf(groupKey).flatMap((key) => this.scriptNames.get(key) ?? []);
    return [...new Set(names)].filter((name) => this.approvedContents(groupKey, name).length > 0);
  }

  /** Whether a revocation would end anything. A folder without hooks may have code that other hooks start. */
  hasTrustIn(groupKey: string): boolean {
    return this.grant(groupKey) !== undefined || this.approvedNames(groupKey).length > 0;
  }

  brought(groupKey: string): Brought | undefined {
    return this.unrevoked(groupKey, this.records.brought[groupKey])?.value;
  }

  roster(key: string): Roster | undefined {
    return this.records.rosters[key]?.value;
  }

  private unrevoked<T extends Entry>(groupKey: string, entry: T | undefined): T | undefined {
    return entry && this.fault === undefined && entry.at > this.revokedAt(groupKey) ? entry : undefined;
  }
}

export function faultMessage(fault: string): string {
  return `${fault}, so nothing counts as trusted. In VS Code, run "Hookline: Reset Unreadable Trust Data" and trust again.`;
}
