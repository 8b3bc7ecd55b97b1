import { folderKey } from '../hooks/sources/group';
import type { Brought, Change, Entry, Grant, Records, Roster } from './records';

export type HookPowers = 'full' | 'limited';

export interface Settings {
  hookPowers: HookPowers;
  watchScripts: boolean;
  shareTranscript: boolean;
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

/** What the user has decided, at one moment. */
export class Decisions {
  constructor(
    readonly records: Records,
    readonly settings: Settings,
    /** Set when stored trust cannot be read. Nothing is trusted then. */
    readonly fault?: string,
  ) {}

  get runHooks(): boolean {
    return this.isOn(MASTER_SWITCH);
  }

  /** The folders that have been open in the editor, or have been trusted. */
  get folders(): string[] {
    const prefix = folderKey('');
    const trusted = Object.keys(this.records.grants).flatMap((key) =>
      key.startsWith(prefix) ? [key.slice(prefix.length)] : [],
    );
    return [...new Set([...Object.keys(this.records.folders), ...trusted])];
  }

  isOn(hookId: string): boolean {
    return this.records.switches[hookId]?.value ?? true;
  }

  revokedAt(groupKey: string): number {
    const { revocations } = this.records;
    return Math.max(revocations[groupKey]?.at ?? 0, revocations[EVERY_GROUP]?.at ?? 0);
  }

  grant(groupKey: string): Entry<Grant> | undefined {
    return this.unrevoked(groupKey, this.records.grants[groupKey]);
  }

  approvedContents(groupKey: string, script: string): string[] {
    return this.unrevoked(groupKey, this.records.scripts[subKey(groupKey, script)])?.value ?? [];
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
