import { hash } from '../base/hash';
import { atOnce, type Work } from '../base/slices';
import { uniqueBy } from '../base/values';
import type { HooksFile } from '../hooks/formats/hooksFile';
import type { Hook } from '../hooks/hook';
import { type Group, type GroupFile, needsTrust, type PlacedHook, standsFor } from '../hooks/sources/group';
import { type Decisions, type DecisionSource, subKey } from './decisions';
import type { Change, HookSummary, Roster } from './records';
import { updateRoster } from './roster';

interface Known {
  content: HooksFile;
  /** The stored roster that `roster` was worked out from. */
  basis: string;
  roster: Roster;
  ids: Map<Hook, string>;
}

/** Keeps each file's roster up to date, which gives hooks their ids. */
export class HookIds {
  private readonly known = new Map<string, Known>();

  constructor(private readonly source: DecisionSource) {}

  idOf({ group, file, hook }: PlacedHook, decisions: Decisions): string {
    return this.refresh(group, file, decisions)?.ids.get(hook) ?? '';
  }

  /** The file's hooks as they were when it could last be read. */
  lastKnown(group: Group, file: GroupFile, decisions: Decisions): HookSummary[] {
    const fresh = file.content?.readable && this.refresh(group, file, decisions);
    if (fresh) return fresh.roster.present;
    const prefix = subKey(group.key, '');
    return [...new Set([...this.known.keys(), ...Object.keys(decisions.records.rosters)])]
      .filter((key) => key.startsWith(prefix) && standsFor(file, key.slice(prefix.length)))
      .flatMap((key) => (this.known.get(key)?.roster ?? decisions.roster(key))?.present ?? []);
  }

  /** The guards that went when an entry of the file turned unreadable. */
  brokenGuards(group: Group, file: GroupFile, decisions: Decisions): HookSummary[] {
    return (file.content?.readable && this.refresh(group, file, decisions)?.roster.broken) || [];
  }

  /** The rosters to store along with a decision that refers to the group's hooks by id. */
  rostersOf(group: Group, decisions: Decisions): NonNullable<Change['rosters']> {
    return Object.fromEntries(
      group.files.flatMap((file) => {
        const known = this.refresh(group, file, decisions);
        return known ? [[subKey(group.key, file.name), known.roster]] : [];
      }),
    );
  }

  /** Does in small pieces what the first call for one of the group's ids would do in one. */
  *readAhead(group: Group, decisions: Decisions): Work {
    for (const file of group.files) yield* this.update(group, file, decisions);
  }

  private refresh(group: Group, file: GroupFile, decisions: Decisions): Known | undefined {
    return atOnce(this.update(group, file, decisions));
  }

  private *update(group: Group, { name, content }: GroupFile, decisions: Decisions): Work<Known | undefined> {
    const key = subKey(group.key, name);
    const last = this.known.get(key);
    if (!content?.readable) return last;
    const stored = decisions.records.rosters[key];
    const [, main] = decisions.keysOf(group.key);
    const shared = main === undefined ? undefined : decisions.records.rosters[subKey(main, name)];
    const basis = `${stored?.at} ${shared?.at}`;
    if (last?.content === content && last.basis === basis) return last;

    const before = (last?.basis === basis ? last.roster : undefined) ??
      stored?.value ?? { present: [], departed: [] };
    // In a worktree, a hook that the main checkout has too takes after it.
    const suffix = main === undefined ? '' : `@${hash(group.key).slice(0, 8)}`;
    const inherited = (shared?.value.present ?? []).map((hook) => ({
      ...hook,
      id: hook.id + suffix,
    }));
    const departed = uniqueBy([...before.present, ...before.departed, ...inherited], ({ id }) => id).slice(
      before.present.length,
    );
    const roster = yield* updateRoster(
      subKey(main ?? group.key, name),
      content.hooks,
      { ...before, departed },
      content.problems.filter(({ lostGuards }) => lostGuards?.length).length,
      suffix,
    );
    // An event may have got here first, with a newer file.
    if (this.known.get(key) !== last) return undefined;
    const ids = new Map(content.hooks.map((hook, index) => [hook, roster.present[index]?.id ?? '']));
    const known = { content, basis, roster, ids };
    this.known.set(key, known);

    // Nothing is stored about a folder on which the user has decided nothing.
    const worthStoring = stored !== undefined || (!needsTrust(group) && content.hooks.length > 0);
    // Windows can briefly read different contents; only one that saw the file change writes, or they would take turns.
    if (worthStoring && last?.content !== content && outline(roster) !== outline(stored?.value)) {
      this.source.remember({ rosters: { [key]: roster } });
    }
    return known;
  }
}

function outline(roster: Roster | undefined): string | undefined {
  return roster && `${roster.faults} ${roster.present.map(({ id, signature }) => id + signature).join()}`;
}
