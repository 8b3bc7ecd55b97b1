import { ownFile, withSameMark, type OwnFile, type OwnFiles } from '../../history/ownFiles';
import { readIfPresent } from '../../history/readIfPresent';
import type { Engine } from '../../hooks/engine';
import { hooksOf, type Group } from '../../hooks/sources/group';
import { visibleLine } from '../../hooks/text';
import type { Approvals } from '../../trust/approvals';
import { hooksSignature } from '../../trust/fingerprint';
import { entryOf } from '../../trust/listing';
import { reviewOf, TRUST_LABELS, type Review } from '../../trust/review';
import { diffPreview } from '../tools/patch';
import { planChange, readOwn, type HookRequest, type Plan } from './plan';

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
  ) {}

  list(): string {
    const { engine } = this.parts;
    const judge = engine.gate.now();
    const sections = engine.loader.groups(this.folder).flatMap((group) =>
      group.files.map(({ path, format, content }) => {
        const scope =
          format === 'hookline'
            ? `scope "${group.kind}"`
            : "another tool's file, which cannot be changed here";
        const hooks = (content?.hooks ?? []).map(
          (hook, index) => `${index + 1}. ${entryOf(hook, 'redacted')}`,
        );
        const body =
          content?.readable === false ? [`It cannot be loaded: ${content.problems[0]?.message}`] : hooks;
        return [
          `${path} (${scope}; ${TRUST_LABELS[judge.trustOf(group)]})`,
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

    const unapproved =
      trustable?.scripts.filter((script) => !script.approved).map((script) => script.name) ?? [];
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
        ...(unapproved.length > 0 ? [`Trusting also approves ${unapproved.join(', ')} as it is now.`] : []),
      ],
      diff: diffPreview(plan.before.document.text, plan.after.document.text)?.text ?? '',
      choices: trustable ? ['Apply and trust', 'Apply'] : ['Apply'],
      apply: (choice) => this.apply(file, bytes, plan, choice === 'Apply and trust' ? trustable : undefined),
    };
  }

  private async apply(
    file: OwnFile,
    shown: Buffer | undefined,
    plan: Plan,
    toTrust: Review | undefined,
  ): Promise<string> {
    const { engine, approvals, ownFiles } = this.parts;
    // Trust may have been withdrawn, or another file changed, while the question was open.
    const still =
      toTrust && this.trustable(file, plan)?.fingerprint === toTrust.fingerprint ? toTrust : undefined;
    if (still) this.parts.expectTrust?.(still);
    await ownFiles.write(file, 'chat', (now) => {
      if (!(now ?? Buffer.alloc(0)).equals(shown ?? Buffer.alloc(0)))
        throw new Error(`${file.path} changed meanwhile, so it was left alone.`);
      return withSameMark(now, plan.after.document.text);
    });

    const group = this.groupOf(file);
    if (still && group && hooksSignature(group) === hooksSignature(still.group))
      await approvals.trust({ ...still, group });
    const inForce = !group || hooksOf(group).length === 0 || engine.gate.now().trustOf(group) === 'trusted';
    const state = inForce
      ? 'It applies from the next event.'
      : "The folder's hooks are withheld until the user trusts them.";
    return [`Saved ${file.path}. ${state}`, ...plan.warnings].join('\n');
  }

  /** The set that the folder would have after the change, if that change is all the user has not seen. */
  private trustable(file: OwnFile, { after }: Plan): Review | undefined {
    const group = this.groupOf(file);
    const judge = this.parts.engine.gate.now();
    if (group?.kind !== 'folder' || (judge.trustOf(group) !== 'trusted' && hooksOf(group).length > 0))
      return undefined;

    const files = group.files.map((other) =>
      other.path === file.path ? { ...other, content: after } : other,
    );
    const review = reviewOf({ ...group, files }, [], judge);
    // A script that was waiting for approval before is not part of this change.
    const waiting = new Set(
      judge.allScriptsOf(group, []).flatMap((script) => (script.approved ? [] : [script.path])),
    );
    return {
      ...review,
      trust: 'changed',
      scripts: review.scripts.filter((script) => !waiting.has(script.path)),
    };
  }

  private groupOf(file: OwnFile): Group | undefined {
    return this.parts.engine.loader
      .groups(this.folder)
      .find(({ files }) => files.some(({ path }) => path === file.path));
  }
}
