import { hooksOf, needsTrust, type Group, type PlacedHook } from '../hooks/sources/group';
import { memoize, uniqueBy } from '../hooks/values';
import type { Decisions, DecisionSource } from './decisions';
import { fingerprintOf, isCovered } from './fingerprint';
import { Identities } from './identities';
import { MISSING, ScriptWatch, type ScriptContent, type WatchedScript } from './watchedScripts';

export type TrustState = 'trusted' | 'untrusted' | 'changed';

/** Why a hook does not run, in the order in which the reasons are checked. */
export type Hold = 'master-switch' | 'switch' | 'disabled' | 'untrusted' | 'changed' | 'script-changed';

/** What one session may run beyond what is trusted for good. */
export interface Pass {
  folder: string | undefined;
  /** Set in a Full access chat: when the folder's trust had last been revoked as the mode was chosen. */
  fullAccessAfter?: number;
  /** Fingerprints that the caller vouches for. */
  fingerprints?: string[];
}

export interface CheckedScript extends WatchedScript, ScriptContent {
  approved: boolean;
}

/** The one trust gate. */
export class Gate {
  readonly identities: Identities;
  readonly scripts: ScriptWatch;
  private readonly judgeFor = memoize((decisions: Decisions) => new Judge(decisions, this));

  constructor(
    private readonly source: DecisionSource,
    home: string,
  ) {
    this.identities = new Identities(source);
    this.scripts = new ScriptWatch(home);
  }

  /** Reads the user's decisions afresh. Call it again after any wait. */
  now(): Judge {
    return this.judgeFor(this.source.current());
  }
}

/** Answers questions about hooks from one reading of the user's decisions. */
export class Judge {
  constructor(
    readonly decisions: Decisions,
    private readonly gate: Gate,
  ) {}

  readonly idOf = memoize((placed: PlacedHook): string => this.gate.identities.idOf(placed, this.decisions));

  readonly trustOf = memoize((group: Group): TrustState => {
    if (!needsTrust(group)) return 'trusted';
    const grant = this.decisions.grant(group.key);
    if (!grant) return 'untrusted';
    return isCovered(group, grant.value) ? 'trusted' : 'changed';
  });

  /** The scripts that the hook starts in a chat in `folder`, without a look at their content. */
  watchedBy(placed: PlacedHook, folder: string | undefined): WatchedScript[] {
    return this.decisions.settings.watchScripts ? this.gate.scripts.scriptsOf(placed, folder) : [];
  }

  /** The same, as they are on disk this instant. */
  scriptsOf(placed: PlacedHook, folder: string | undefined): CheckedScript[] {
    return this.watchedBy(placed, folder).flatMap((script) => {
      const content = this.gate.scripts.contentOf(script);
      const approvals = this.decisions.approvedContents(script.owner, script.name);
      // A personal hook often tries a script that most folders do not have.
      const nothingToApprove = content.hash === MISSING && approvals.length === 0;
      if (nothingToApprove && script.guessed) return [];
      return { ...script, ...content, approved: nothingToApprove || approvals.includes(content.hash) };
    });
  }

  /** Every script that the group's hooks start in chats in these folders. */
  allScriptsOf(group: Group, folders: readonly string[]): CheckedScript[] {
    const scripts = foldersFor(group, folders).flatMap((folder) =>
      hooksOf(group).flatMap((placed) => this.scriptsOf(placed, folder)),
    );
    return uniqueBy(scripts, (script) => script.path);
  }

  fingerprint(group: Group, folders: readonly string[]): string {
    return fingerprintOf(group, this.allScriptsOf(group, folders));
  }

  /** Whether the pass lets the group run whether or not it is trusted. */
  passes(group: Group, pass: Pass): boolean {
    if (group.kind === 'folder' && pass.fullAccessAfter === this.decisions.revokedAt(group.key)) return true;
    const folders = pass.folder === undefined ? [] : [pass.folder];
    return Boolean(pass.fingerprints?.length && pass.fingerprints.includes(this.fingerprint(group, folders)));
  }

  /** Why the hook must not run now, if there is a reason. */
  holdOn(placed: PlacedHook, pass: Pass): Hold | undefined {
    const hold = this.switchHold(placed) ?? this.trustHold(placed, pass.folder);
    return hold && isWithheld(hold) && this.passes(placed.group, pass) ? undefined : hold;
  }

  switchHold(placed: PlacedHook): Hold | undefined {
    if (!this.decisions.runHooks) return 'master-switch';
    if (placed.group.kind !== 'managed' && !this.decisions.isOn(this.idOf(placed))) return 'switch';
    return placed.file.disabledBy ? 'disabled' : undefined;
  }

  trustHold(placed: PlacedHook, folder: string | undefined): Hold | undefined {
    const trust = this.trustOf(placed.group);
    if (trust !== 'trusted') return trust;
    return this.scriptsOf(placed, folder).every((script) => script.approved) ? undefined : 'script-changed';
  }
}

/** The chat folders in which the group's hooks can run; undefined stands for a chat without one. */
export function foldersFor(group: Group, folders: readonly string[]): readonly (string | undefined)[] {
  if (group.folder !== undefined) return [group.folder];
  return folders.length > 0 ? folders : [undefined];
}

/** Whether the hold is for want of approval, rather than by someone's choice. */
export function isWithheld(hold: Hold): hold is 'untrusted' | 'changed' | 'script-changed' {
  return hold === 'untrusted' || hold === 'changed' || hold === 'script-changed';
}
