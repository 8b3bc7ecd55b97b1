import { memoize } from '../base/values';
import type { ReadApart } from '../hooks/code/mentionsThread';
import type { Places } from '../hooks/places';
import { type Group, hooksOf, needsTrust, type PlacedHook } from '../hooks/sources/group';
import {
  type CheckedScript,
  checkScan,
  checkVariables,
  distinct,
  hasUnapproved,
  signatureOfCode,
} from './code/approved';
import type { Scan } from './code/scan';
import { CodeWatch, type HookIn } from './code/watch';
import type { Decisions, DecisionSource } from './decisions';
import { fingerprintOf, grantOf, isCovered } from './fingerprint';
import { HookIds } from './hookIds';
import { liftedRules } from './lapses';

export type TrustState = 'trusted' | 'untrusted' | 'changed';

/** The reasons why a hook may not run, in the order in which they are checked. */
export const HOLDS = [
  'master-switch',
  'switch',
  'disabled',
  'untrusted',
  'changed',
  'script-changed',
] as const;
export type Hold = (typeof HOLDS)[number];

/** What one chat may run beyond what is trusted for good. */
export interface ChatTrust {
  folder: string | undefined;
  /** Set in a Full access chat, to the time of the folder's last revocation. A later one ends the exemption. */
  revokedBeforeFullAccess?: number;
  /** Fingerprints that the caller vouches for. */
  fingerprints?: string[];
  /** Whether the user has been shown the hooks that Full access lets run, or can be. */
  canList?(group: Group): boolean;
}

/** The chat folders in which to take hooks; undefined stands for a chat without one. */
type Folders = readonly (string | undefined)[];

/** Gives a function that reads the user's decisions afresh. Call that again after any wait. */
export function gateOn(source: DecisionSource, places: Places, readApart?: ReadApart): () => Gate {
  const [ids, code] = [new HookIds(source), new CodeWatch(places, readApart)];
  const gateFor = memoize((decisions: Decisions) => new Gate(decisions, ids, code));
  return () => gateFor(source.current());
}

/** Says whether a hook may run, from one reading of the user's decisions. Nothing else does. */
export class Gate {
  private readonly checkedScans = memoize((scan: Scan) => checkScan(scan, this.decisions));
  private readonly parts = new WeakMap<Scan[], CheckedScript[][]>();

  constructor(
    readonly decisions: Decisions,
    readonly ids: HookIds,
    private readonly code: CodeWatch,
  ) {}

  readonly idOf = memoize((placed: PlacedHook): string => this.ids.idOf(placed, this.decisions));

  readonly trustOf = memoize((group: Group): TrustState => {
    if (!needsTrust(group)) return 'trusted';
    const grant = grantOf(group, this.decisions);
    if (!grant) return 'untrusted';
    return isCovered(group, grant.value) ? 'trusted' : 'changed';
  });

  /** Looks at the hooks' code on disk, and says whether any has changed. What follows goes by the last look. */
  look(hooks: PlacedHook[], folders: Folders): Promise<boolean> {
    return this.code.look(this.inChats(hooks, folders));
  }

  /** The same for those that have never been looked at, which is what takes long. */
  lookAtNew(hooks: PlacedHook[], folders: Folders): Promise<boolean> {
    return this.code.look(this.inChats(hooks, folders).filter((hook) => !this.code.knows(...hook)));
  }

  lookNow(hooks: PlacedHook[], folders: Folders): void {
    this.code.lookNow(this.inChats(hooks, folders));
  }

  /** What the hook gets of its settings file's `env`. */
  variablesOf(placed: PlacedHook, folder: string | undefined): Record<string, string> {
    return Object.fromEntries(this.code.variablesOf(placed, placed.group.folder ?? folder));
  }

  /** The code that the hook may load in a chat in `folder`, the nearest first. */
  scriptsOf(placed: PlacedHook, folder: string | undefined): CheckedScript[] {
    return distinct(this.partsOf([placed], [folder]));
  }

  /** The same for a whole group, by name. Unless it has just been looked at, as it is on disk this instant. */
  allScriptsOf(group: Group, folders: readonly string[], isLookedAt = false): CheckedScript[] {
    const [hooks, chats] = [hooksOf(group), foldersFor(group, folders)];
    if (!isLookedAt) this.lookNow(hooks, chats);
    return distinct(this.partsOf(hooks, chats)).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** The hooks' code, in lists that keep their identity while it stays as it is. */
  partsOf(hooks: PlacedHook[], folders: Folders): CheckedScript[][] {
    const all = new Set<CheckedScript[]>();
    for (const hook of this.inChats(hooks, folders)) for (const part of this.partsIn(hook)) all.add(part);
    return [...all];
  }

  /** Changes with any of the hook's code. */
  codeSignatureOf(placed: PlacedHook, folder: string | undefined): string {
    return this.partsOf([placed], [folder]).map(signatureOfCode).join();
  }

  fingerprint(group: Group, folders: readonly string[]): string {
    return fingerprintOf(group, this.allScriptsOf(group, folders), liftedRules(group, this.decisions));
  }

  /** Whether the chat runs the group whether or not it is trusted. */
  isExempt(group: Group, { folder, revokedBeforeFullAccess, fingerprints }: ChatTrust): boolean {
    if (
      group.kind === 'folder' &&
      group.folder === folder &&
      revokedBeforeFullAccess === this.decisions.revokedAt(group.key)
    )
      return true;
    if (!fingerprints?.length) return false;
    return fingerprints.includes(this.fingerprint(group, folder === undefined ? [] : [folder]));
  }

  /** Gives a test of why a hook may not run in the chat. Code that has not been looked at yet is costly to check. */
  holdsIn(chat: ChatTrust): (placed: PlacedHook, checksScripts?: boolean) => Hold | undefined {
    const isExempt = memoize((group: Group) => this.isExempt(group, chat) && chat.canList?.(group) !== false);
    return (placed, checksScripts) => {
      const hold = this.switchHold(placed) ?? this.trustHold(placed, chat.folder, checksScripts);
      if (!isWithheld(hold) || !isExempt(placed.group)) return hold;
      const isTooMuch =
        checksScripts !== false && this.partsOf([placed], [chat.folder]).some(([first]) => first?.fault);
      return isTooMuch ? 'script-changed' : undefined;
    };
  }

  switchHold(placed: PlacedHook): Hold | undefined {
    if (!this.decisions.runHooks) return 'master-switch';
    if (placed.group.kind !== 'managed' && !this.decisions.isOn(this.idOf(placed))) return 'switch';
    return placed.file.disabledBy ? 'disabled' : undefined;
  }

  trustHold(placed: PlacedHook, folder: string | undefined, checksScripts = true): Hold | undefined {
    const trust = this.trustOf(placed.group);
    if (trust !== 'trusted') return trust;
    const changed = checksScripts && this.partsOf([placed], [folder]).some(hasUnapproved);
    return changed ? 'script-changed' : undefined;
  }

  private partsIn(hook: HookIn): CheckedScript[][] {
    const scans = this.code.scansOf(...hook);
    const parts = this.parts.get(scans) ?? [
      ...scans.map(this.checkedScans),
      checkVariables(hook[0].group, this.code.variablesOf(...hook), this.decisions),
    ];
    this.parts.set(scans, parts);
    return parts;
  }

  private inChats(hooks: PlacedHook[], folders: Folders): HookIn[] {
    if (!this.decisions.settings.watchScripts) return [];
    const all: HookIn[] = [];
    for (const placed of hooks)
      for (const folder of folders) all.push([placed, placed.group.folder ?? folder]);
    return all;
  }
}

/** The chat folders in which the group's hooks can run. */
export function foldersFor(group: Group, folders: readonly string[]): Folders {
  if (group.folder !== undefined) return [group.folder];
  return folders.length > 0 ? folders : [undefined];
}

/** Whether a hook is held for want of approval, rather than by someone's choice. */
export function isWithheld(reason: string | undefined): reason is 'untrusted' | 'changed' | 'script-changed' {
  return reason === 'untrusted' || reason === 'changed' || reason === 'script-changed';
}

export function isSwitchedOff(reason: string | undefined): boolean {
  return reason === 'master-switch' || reason === 'switch' || reason === 'disabled';
}
