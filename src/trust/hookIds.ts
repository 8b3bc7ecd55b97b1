import type { Hook } from '../hooks/hook';
import type { HooksFile } from '../hooks/formats/hooksFile';
import { needsTrust, standsFor, type Group, type GroupFile, type PlacedHook } from '../hooks/sources/group';
import { subKey, type Decisions, type DecisionSource } from './decisions';
import type { Change, HookSummary, Roster } from './records';
import { updateRoster } from './roster';

interface Known {
  content: HooksFile;
  /** The stored roster that `roster` was worked out from. */
  basis: string | undefined;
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

  private refresh(group: Group, { name, content }: GroupFile, decisions: Decisions): Known | undefined {
    const key = subKey(group.key, name);
    const last = this.known.get(key);
    if (!content?.readable) return last;
    const stored = decisions.records.rosters[key];
    const basis = stored && String(stored.at);
    if (last?.content === content && last.basis === basis) return last;

    const roster = updateRoster(
      key,
      content.hooks,
      (last?.basis === basis ? last?.roster : undefined) ?? stored?.value,
      content.problems.filter(({ lostGuards }) => lostGuards?.length).length,
    );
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
