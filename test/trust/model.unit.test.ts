import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { notRun } from '../../src/process/runner';
import { awaitsApproval } from '../../src/trust/review';
import { scratchDir, write } from '../support/scratch';
import { createWorld, hooksFile, memorySlot } from '../support/world';

/** Always the first hook, and the one whose switch is flipped. */
const ANCHOR = ': anchor';
const SCRIPTED = 'sh .claude/guard.sh';
/** The hook's script, what that sources from elsewhere, and a file that comes and goes beside it. */
const [GUARD, LIBRARY, EXTRA] = ['.claude/guard.sh', 'lib/a.sh', '.claude/extra.py'];
const [MAIN, WORKTREE] = [0, 1];

interface Disk {
  commands: string[];
  broken: boolean;
  files: Record<string, string | undefined>;
}

/** What the user has seen and decided about one checkout, kept without any of Hookline's code. */
class Checkout {
  disk: Disk = {
    commands: [ANCHOR, SCRIPTED],
    broken: false,
    files: { [GUARD]: 'one', [LIBRARY]: 'one', [EXTRA]: undefined },
  };
  grant?: { commands: string[]; at: number };
  /** When each `file content` was last approved. */
  contents = new Map<string, number>();
  revokedAt = 0;
}

class Model {
  checkouts = [new Checkout(), new Checkout()];
  clock = 0;
  runHooks = true;
  anchorOn = true;

  /** A worktree has its own decisions, then those of the main checkout. */
  deciders = (place: number) => this.checkouts.slice(0, place + 1).reverse();
  revokedAt = (place: number) => Math.max(...this.deciders(place).map(({ revokedAt }) => revokedAt));
  grants = (place: number) =>
    this.deciders(place).flatMap(({ grant }) => (grant?.at > this.revokedAt(place) ? [grant.commands] : []));
  contents = (place: number) =>
    this.deciders(place).flatMap(({ contents }) =>
      [...contents].flatMap(([key, at]) => (at > this.revokedAt(place) ? key : [])),
    );
  isOn = (command: string) => this.runHooks && (command !== ANCHOR || this.anchorOn);

  covering(place: number) {
    const { broken, commands } = this.checkouts[place].disk;
    return broken ? undefined : this.grants(place).find((approved) => String(approved) === String(commands));
  }

  /** Whether every file that is there has been shown to the user, and approved. */
  isSeen(place: number) {
    return Object.entries(this.checkouts[place].disk.files).every(
      ([file, text]) => !text || this.contents(place).includes(`${file} ${text}`),
    );
  }

  /** Whether Hookline asks about a file's going depends on how it came, which other tests cover. */
  hasLostFile(place: number) {
    return (
      !this.checkouts[place].disk.files[EXTRA] && this.contents(place).some((key) => key.startsWith(EXTRA))
    );
  }
}

/** Two windows of one profile, one of another and a terminal, each on a checkout and its worktree. */
class Trial {
  readonly model = new Model();
  readonly started: string[] = [];
  readonly reviews = [];
  readonly home = scratchDir('home');
  readonly folders = [scratchDir('main'), scratchDir('worktree')];
  readonly profiles = [memorySlot(), memorySlot()];
  readonly windows = [0, 1, 2, 3].map((index) => this.open(index));

  constructor() {
    const [main, worktree] = this.folders;
    write(main, '.git/worktrees/w/gitdir', `${worktree}/.git`);
    write(worktree, '.git', `gitdir: ${main}/.git/worktrees/w`);
    for (const place of [MAIN, WORKTREE]) this.edit(place, {});
  }

  open(index: number) {
    const forgetful = { get: () => undefined, set: async () => undefined };
    const profile = [this.profiles[0], ...this.profiles, forgetful][index];
    return this.folders.map((folder) => {
      const world = createWorld({ home: this.home, folder, profile });
      world.runner.run = async ({ launch }) => {
        this.started.push('script' in launch && launch.script);
        return { ...notRun(''), end: 'exited', exitCode: 0 };
      };
      return world;
    });
  }

  edit(place: number, change: Partial<Disk>, indent = 2) {
    const checkout = this.model.checkouts[place];
    const files = { ...checkout.disk.files, ...change.files };
    const { commands, broken } = (checkout.disk = { ...checkout.disk, ...change, files });
    const text = JSON.stringify(hooksFile('PreToolUse', ...commands), null, indent);
    write(this.folders[place], '.hookline/hooks.json', broken ? text.slice(0, -2) : `// ${indent}\n${text}`);
    for (const [file, content] of Object.entries(files)) {
      if (content) write(this.folders[place], file, file === GUARD ? `. ${LIBRARY} # ${content}` : content);
      else rmSync(path.join(this.folders[place], file), { force: true });
    }
  }

  takeReview(window: number, place: number) {
    const review = this.windows[window][place].review();
    if (awaitsApproval(review) && !this.model.checkouts[place].disk.broken)
      this.reviews.push({
        review,
        place,
        ...this.model.checkouts[place].disk,
        covered: this.model.covering(place),
        revokedAt: this.model.revokedAt(place),
        seen: this.model.contents(place),
      });
  }

  /** The button may be stale. It approves what it was shown with, unless trust was revoked since. */
  async approve(window: number, taken) {
    if (!taken) return;
    const { model } = this;
    const { review, place, commands, files, covered, revokedAt, seen } = taken;
    const approval = this.windows[window][place].approvals.trust(
      review,
      window === 3 ? 'terminal' : undefined,
    );
    if (revokedAt !== model.revokedAt(place)) return assert.rejects(approval, /revoked/);
    await approval;
    const checkout = model.checkouts[place];
    // The review of a trusted folder shows its code alone.
    if (!covered) checkout.grant = { commands, at: ++model.clock };
    for (const [file, text] of Object.entries(commands.includes(SCRIPTED) ? files : {}))
      if (text && !seen.includes(`${file} ${text}`)) checkout.contents.set(`${file} ${text}`, ++model.clock);
  }

  async fire(window: number, place: number, seen: Set<string>) {
    const { model } = this;
    const { decision } = await this.windows[window][place].fire();
    const started = this.started.splice(0);
    const mayRun = model.isSeen(place) && (!model.hasLostFile(place) || started.includes(SCRIPTED));
    const mustRun = (model.covering(place) ?? []).filter(
      (command) => model.isOn(command) && (command !== SCRIPTED || mayRun),
    );
    assert.deepEqual(started, mustRun);
    const approved = model.covering(place) ?? model.grants(place)[0] ?? [];
    const lapsed = approved.some((command) => model.isOn(command) && !mustRun.includes(command));
    if (lapsed || !model.checkouts[place].disk.broken) assert.equal(decision, lapsed ? 'ask' : 'proceed');
    seen.add(
      `${place} ${mustRun.includes(SCRIPTED) ? 'code' : mustRun.length > 0 ? 'some' : 'none'} ${decision}`,
    );
  }
}

describe('trust, over any sequence of steps', () => {
  it('runs exactly what was approved, and asks whenever a guard has lapsed', async () => {
    const seen = new Set<string>();
    const [window, place] = [fc.nat(3), fc.nat(1)];
    const step = (
      name: string,
      weight: number,
      values: fc.Arbitrary<unknown>[],
      run: (trial: Trial, ...given) => unknown,
    ) => ({
      weight,
      arbitrary: fc.tuple(...values).map((given) => ({
        run: (trial: Trial) => run(trial, ...given),
        [fc.toStringMethod]: () => `${name}(${JSON.stringify(given)})`,
      })),
    });
    const steps = fc.oneof(
      step('hooks', 2, [place, fc.shuffledSubarray([': other', SCRIPTED])], (trial, at, rest) =>
        trial.edit(at, { commands: [ANCHOR, ...rest], broken: false }),
      ),
      step(
        'code',
        3,
        [place, fc.constantFrom(GUARD, LIBRARY, EXTRA), fc.constantFrom('one', 'two', 'six')],
        (trial, at, file, text) => trial.edit(at, { files: { [file]: text } }),
      ),
      step('delete', 1, [place], (trial, at) => trial.edit(at, { files: { [EXTRA]: undefined } })),
      step('layout', 1, [place, fc.nat(4)], (trial, at, indent) => trial.edit(at, {}, indent)),
      step('broken', 1, [place, fc.boolean()], (trial, at, broken) => trial.edit(at, { broken })),
      step('review', 2, [window, place], (trial, index, at) => trial.takeReview(index, at)),
      step('approveEarlier', 2, [window, fc.nat(5)], (trial, index, which) =>
        trial.approve(index, trial.reviews[which % trial.reviews.length]),
      ),
      step('approveNow', 4, [window, place], (trial, index, at) => {
        trial.takeReview(index, at);
        return trial.approve(index, trial.reviews.at(-1));
      }),
      step('revoke', 1, [window, place], (trial, index, at) => {
        trial.model.checkouts[at].revokedAt = ++trial.model.clock;
        const world = trial.windows[index][at];
        return world.approvals.revoke(world.group().key);
      }),
      step('runHooks', 1, [window, fc.nat(3)], (trial, index, position) =>
        trial.windows[index][MAIN].approvals.setRunHooks((trial.model.runHooks = position > 0)),
      ),
      step('switch', 1, [window, place, fc.boolean()], (trial, index, at, on) => {
        const world = trial.windows[index][at];
        const [anchor] = world.hooks();
        return anchor && world.approvals.setSwitch(anchor, (trial.model.anchorOn = on));
      }),
      step('reload', 1, [window], async (trial, index) => {
        await Promise.all(trial.windows[index].map((world) => world.dispose()));
        trial.windows[index] = trial.open(index);
      }),
      step('fire', 8, [window, place], (trial, index, at) => trial.fire(index, at, seen)),
    );

    await fc.assert(
      fc.asyncProperty(fc.array(steps, { maxLength: 50, size: 'max' }), async (sequence) => {
        const trial = new Trial();
        for (const { run } of sequence) await run(trial);
        for (const at of [MAIN, WORKTREE]) await trial.fire(0, at, seen);
      }),
      { seed: Number(process.env.HOOKLINE_SEED ?? 1), numRuns: 80 },
    );
    for (const at of [MAIN, WORKTREE])
      for (const ending of ['none ask', 'none proceed', 'some ask', 'code proceed'])
        assert.ok(seen.has(`${at} ${ending}`), ending);
  }).timeout(120_000);
});
