import { memoize, uniqueBy } from '../base/values';
import { type Group, hooksOf, needsTrust, type PlacedHook } from '../hooks/sources/group';
import type { Decisions, DecisionSource } from './decisions';
import { fingerprintOf, isCovered } from './fingerprint';
import { HookIds } from './hookIds';
import { liftedRules } from './lapses';
import { MISSING, type ScriptContent, ScriptWatch, type WatchedScript } from './watchedScripts';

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
}

export interface CheckedScript extends WatchedScript, ScriptContent {
  approved: boolean;
}

/** Gives a function that reads the user's decisions afresh. Call that again after any wait. */
export function gateOn(source: DecisionSource, home: string): () => Gate {
  const [ids, scripts] = [new HookIds(source), new ScriptWatch(home)];
  const gateFor = memoize((decisions: Decisions) => new Gate(decisions, ids, scripts));
  return () => gateFor(source.current());
}

/** Says whether a hook may run, from one reading of the user's decisions. Nothing else does. */
export class Gate {
  constructor(
    readonly decisions: Decisions,
    readonly ids: HookIds,
    private readonly scripts: ScriptWatch,
  ) {}

  readonly idOf = memoize((placed: PlacedHook): string => this.ids.idOf(placed, this.decisions));

  readonly trustOf = memoize((group: Group): TrustState => {
    if (!needsTrust(group)) return 'trusted';
    const grant = this.decisions.grant(group.key);
    if (!grant) return 'untrusted';
    return isCovered(group, grant.value) ? 'trusted' : 'changed';
  });

  /** The scripts that the hook starts in a chat in `folder`, without a look at their content. */
  watchedBy(placed: PlacedHook, folder: string | undefined): WatchedScript[] {
    return this.decisions.settings.watchScripts
      ? this.scripts.scriptsOf(placed, placed.group.folder ?? folder)
      : [];
  }

  /** What the hook gets of its settings file's `env`. */
  variablesOf(placed: PlacedHook, folder: string | undefined): Record<string, string> {
    return Object.fromEntries(this.scripts.variablesOf(placed, placed.group.folder ?? folder));
  }

  /** The watched scripts, as they are on disk this instant. */
  scriptsOf(placed: PlacedHook, folder: string | undefined): CheckedScript[] {
    return this.watchedBy(placed, folder).flatMap((script) => this.check(script) ?? []);
  }

  /** Every script that the group's hooks start in chats in these folders. */
  allScriptsOf(group: Group, folders: readonly string[]): CheckedScript[] {
    const watched = foldersFor(group, folders).flatMap((folder) =>
      hooksOf(group).flatMap((placed) => this.watchedBy(placed, folder)),
    );
    const checked = uniqueBy(watched, ({ path, guessed }) => `${guessed}${path}`).flatMap(
      (script) => this.check(script) ?? [],
    );
    return uniqueBy(checked, ({ path }) => path);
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

  /** Gives a test of why a hook may not run in the chat. Skipping its scripts saves a `stat` for each. */
  holdsIn(chat: ChatTrust): (placed: PlacedHook, checksScripts?: boolean) => Hold | undefined {
    const isExempt = memoize((group: Group) => this.isExempt(group, chat));
    return (placed, checksScripts) => {
      const hold = this.switchHold(placed) ?? this.trustHold(placed, chat.folder, checksScripts);
      return isWithheld(hold) && isExempt(placed.group) ? undefined : hold;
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
    const changed = checksScripts && this.scriptsOf(placed, folder).some((script) => !script.approved);
    return changed ? 'script-changed' : undefined;
  }

  private check(script: WatchedScript): CheckedScript | undefined {
    const content = this.scripts.contentOf(script);
    const approvals = this.decisions.approvedContents(script.owner, script.name);
    // A personal hook often tries a script that most folders do not have.
    const nothingToApprove = content.hash === MISSING && approvals.length === 0;
    if (nothingToApprove && script.guessed) return undefined;
    return { ...script, ...content, approved: nothingToApprove || approvals.includes(content.hash) };
  }
}

/** The chat folders in which the group's hooks can run; undefined stands for a chat without one. */
export function foldersFor(group: Group, folders: readonly string[]): readonly (string | undefined)[] {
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
