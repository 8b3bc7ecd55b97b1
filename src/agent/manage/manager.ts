import { diffPreview } from '../../base/diff';
import { readIfPresent } from '../../base/files';
import { visibleLine } from '../../base/text';
import type { Engine } from '../../engine/engine';
import { ownFile, type OwnFile, type OwnFiles, withSameMark } from '../../history/ownFiles';
import { problemsInText } from '../../hooks/checks/problems';
import { entryOf } from '../../hooks/describe';
import { type Hook, signatureOf } from '../../hooks/hook';
import { type Group, hooksOf } from '../../hooks/sources/group';
import { type HookStatus, statusFrom } from '../../status/hookStatus';
import { TRUST_LABELS } from '../../status/trustQuestion';
import type { Approvals } from '../../trust/approvals';
import { hooksSignature } from '../../trust/fingerprint';
import type { ChatTrust } from '../../trust/gate';
import { type Review, reviewOf, someNames } from '../../trust/review';
import { type HookRequest, idOf, planChange, type PlannedEdit, readOwn } from './edit';

type Scope = 'folder' | 'personal';
export type Choice = 'Apply and trust' | 'Apply';

const VERBS = { add: 'Add this hook to', change: 'Change this hook in', remove: 'Remove this hook from' };

/** What the user is asked to approve. All of it is plain text. */
export interface Proposal {
  title: string;
  /** Each hook that goes or comes, whole. */
  hooks: { sign: '+' | '-'; lines: string[] }[];
  notes: string[];
  diff: string;
  choices: Choice[];
  /** Makes the change, and says what now holds. */
  apply(choice: Choice): Promise<string>;
}

interface ManagerParts {
  engine: Engine;
  approvals: Approvals;
  ownFiles: OwnFiles;
  /** Told of the set that is about to be trusted, so that nothing asks about it in between. */
  expectTrust?(review: Review): void;
}

/** Lists and changes hooks on behalf of a chat in one folder. */
export class HookManager {
  constructor(
    private readonly parts: ManagerParts,
    private readonly folder: string | undefined,
    /** Hookline's own chat, which in Full access runs more than is trusted. */
    private readonly chat?: ChatTrust,
  ) {}

  list(): string {
    const { engine } = this.parts;
    const gate = engine.gate();
    const groups = engine.loader.groups(this.folder);
    const statuses = this.statuses(groups);
    const sections = groups.flatMap((group) =>
      group.files.map(({ path, format, content }) => {
        const scope =
          format === 'hookline' && [undefined, this.folder].includes(group.folder)
            ? `scope "${group.kind}"`
            : "another tool's or folder's file, which cannot be changed here";
        const hooks = (content?.hooks ?? []).map((hook) => {
          const badge = statuses.get(hook)?.badge;
          return `id ${content && idOf(hook, content)}: ${entryOf(hook, 'redacted')}${badge ? `\n(${badge})` : ''}`;
        });
        const body =
          content?.readable === false ? [`It cannot be loaded: ${content.problems[0]?.message}`] : hooks;
        return [
          `${path} (${scope}; ${TRUST_LABELS[gate.trustOf(group)]})`,
          ...(body.length > 0 ? body : ['No hooks.']),
        ].join('\n');
      }),
    );
    return sections.join('\n\n');
  }

  async propose(scope: Scope | undefined, request: HookRequest): Promise<Proposal> {
    const { engine, ownFiles } = this.parts;
    if (scope === 'folder' && this.folder === undefined)
      throw new Error('No folder is open. Use the scope "personal".');
    const file = ownFile(engine.places, scope === 'personal' ? undefined : this.folder);
    ownFiles.targetOf(file);
    const bytes = await readIfPresent(file.path);
    const plan = planChange(file, readOwn(file, bytes), request);
    const trustable = this.trustable(file, plan);

    const unapproved = trustable?.scripts.filter((script) => !script.approved) ?? [];
    return {
      title: `${VERBS[request.action]} ${visibleLine(file.path)}?`,
      hooks: [
        ...plan.removed.map((hook) => ({ sign: '-' as const, lines: entryOf(hook).split('\n') })),
        ...plan.added.map((hook) => ({ sign: '+' as const, lines: entryOf(hook).split('\n') })),
      ],
      notes: [
        ...plan.warnings,
        ...(this.groupOf(file)?.kind === 'personal'
          ? ['Your hooks run automatically, in every folder.']
          : []),
        ...(plan.added.length > 0 && this.runsUntrusted(file)
          ? ['This chat has Full access, so it runs the hook even without trust.']
          : []),
        ...(unapproved.length > 0 ? [`Trusting also approves ${someNames(unapproved)} as it is now.`] : []),
      ],
      diff: diffPreview(plan.before.document.text, plan.after.document.text)?.text ?? '',
      choices: trustable ? ['Apply and trust', 'Apply'] : ['Apply'],
      apply: (choice) => this.apply(file, bytes, plan, choice === 'Apply and trust' ? trustable : undefined),
    };
  }

  private async apply(
    file: OwnFile,
    shown: Buffer | undefined,
    plan: PlannedEdit,
    toTrust: Review | undefined,
  ): Promise<string> {
    const { approvals, ownFiles } = this.parts;
    // Trust may have been withdrawn, or another file changed, while the question was open.
    const still = toTrust && this.trustable(file, plan)?.ticket === toTrust.ticket ? toTrust : undefined;
    if (still) this.parts.expectTrust?.(still);
    await ownFiles.write(file, 'chat', (now) => {
      if (!(now ?? Buffer.alloc(0)).equals(shown ?? Buffer.alloc(0)))
        throw new Error(`${file.path} changed meanwhile, so it was left alone.`);
      return withSameMark(now, plan.after.document.text);
    });

    const group = this.groupOf(file);
    if (still && group && hooksSignature(group) === hooksSignature(still.group))
      await approvals.trust({ ...still, group });
    const ids = plan.added.map((hook) => `The hook's id is now ${idOf(hook, plan.after)}.`);
    return [`Saved ${file.path}. ${this.stateAfter(plan, group)}`, ...ids, ...plan.warnings].join('\n');
  }

  /** Whether the new hook runs, or after a removal the hooks that are left. */
  private stateAfter({ added }: PlannedEdit, group: Group | undefined): string {
    const signatures = added.map(signatureOf);
    const statuses = [...this.statuses(group ? [group] : [])]
      .filter(([hook]) => added.length === 0 || signatures.includes(signatureOf(hook)))
      .map(([, status]) => status);
    const withheld = statuses.find(({ state }) => state === 'withheld');
    if (withheld?.inFullAccess)
      return "It applies in this chat from the next event, because of Full access. Other chats withhold the folder's hooks until the user trusts them.";
    if (withheld?.approvable) return 'A hook is withheld until the user approves its script.';
    if (withheld) return "The folder's hooks are withheld until the user trusts them.";
    const off = added.length > 0 ? statuses.find(({ state }) => state === 'off') : undefined;
    return off ? `The hook does not run: ${off.badge}.` : 'It applies from the next event.';
  }

  /** The set that the folder would have after the change, if that change is all the user has not seen. */
  private trustable(file: OwnFile, { after }: PlannedEdit): Review | undefined {
    const group = this.groupOf(file);
    const gate = this.parts.engine.gate();
    if (group?.kind !== 'folder' || (gate.trustOf(group) !== 'trusted' && hooksOf(group).length > 0))
      return undefined;

    const files = group.files.map((other) =>
      other.path === file.path ? { ...other, content: after } : other,
    );
    const review = reviewOf({ ...group, files }, [], gate);
    if (review.fault !== undefined) return undefined;
    // A script that was waiting for approval before is not part of this change.
    const waiting = new Set(
      gate.allScriptsOf(group, []).flatMap((script) => (script.approved ? [] : [script.path])),
    );
    return {
      ...review,
      trust: 'changed',
      scripts: review.scripts.filter((script) => !waiting.has(script.path)),
    };
  }

  private runsUntrusted(file: OwnFile): boolean {
    const group = this.groupOf(file);
    return (
      group !== undefined && this.chat !== undefined && this.parts.engine.gate().isExempt(group, this.chat)
    );
  }

  private statuses(groups: Group[]): Map<Hook, HookStatus> {
    const gate = this.parts.engine.gate();
    const folders = this.folder === undefined ? [] : [this.folder];
    const problems = groups.flatMap(({ files }) =>
      files.flatMap(({ content }) => (content ? problemsInText(content) : [])),
    );
    const chats = this.chat ? [this.chat] : [];
    const { hooks } = statusFrom({ gate, groups, folders, problems, agents: [], chats });
    return new Map([...hooks].map(([{ hook }, status]) => [hook, status]));
  }

  private groupOf(file: OwnFile): Group | undefined {
    return this.parts.engine.loader
      .groups(this.folder)
      .find(({ files }) => files.some(({ path }) => path === file.path));
  }
}
