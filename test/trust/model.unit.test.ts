import assert from 'node:assert/strict';
import fc from 'fast-check';
import { notRun } from '../../src/process/runner';
import { awaitsApproval } from '../../src/trust/review';
import { createWorld, hooksFile, memorySlot } from '../support/world';

/** Always the first hook, and the one whose switch is flipped. */
const ANCHOR = ': anchor';
const SCRIPTED = 'sh guard.sh';

interface Disk {
  commands: string[];
  broken: boolean;
  script: string;
}

/** What the user has seen and decided, kept without any of Hookline's code. */
class Model {
  disk: Disk = { commands: [ANCHOR, SCRIPTED], broken: false, script: 'one' };
  approved?: string[];
  scripts = new Set<string>();
  runHooks = true;
  anchorOn = true;

  get covered() {
    return !this.disk.broken && String(this.approved) === String(this.disk.commands);
  }

  isOn = (command: string) => this.runHooks && (command !== ANCHOR || this.anchorOn);
  isApproved = (command: string) => command !== SCRIPTED || this.scripts.has(this.disk.script);

  get mustRun() {
    return this.covered ? this.disk.commands.filter(this.isOn).filter(this.isApproved) : [];
  }

  get lapsed() {
    return (this.approved ?? []).some((command) => this.isOn(command) && !this.mustRun.includes(command));
  }
}

/** Two windows of one profile and one of another, beside the model of what they are to do. */
class Trial {
  readonly model = new Model();
  readonly started: string[] = [];
  readonly reviews = [];
  readonly base = createWorld();
  readonly windows = [this.open(), this.open()];
  readonly otherProfile = this.open(memorySlot());

  open(profile = this.base.profile) {
    const world = createWorld({ home: this.base.home, folder: this.base.folder, profile });
    world.runner.run = async ({ launch }) => {
      this.started.push('script' in launch && launch.script);
      return { ...notRun(''), end: 'exited', exitCode: 0 };
    };
    return world;
  }

  edit(change: Partial<Disk>, indent = 2) {
    const { commands, broken, script } = (this.model.disk = { ...this.model.disk, ...change });
    const text = JSON.stringify(hooksFile('PreToolUse', ...commands), null, indent);
    this.base.write('.hookline/hooks.json', broken ? text.slice(0, -2) : `// ${indent}\n${text}`);
    this.base.write('guard.sh', script);
  }

  takeReview(window: number) {
    const review = this.windows[window].review();
    if (awaitsApproval(review))
      this.reviews.push({ review, ...this.model.disk, covered: this.model.covered });
  }

  async approve(window: number, taken) {
    if (!taken) return;
    await this.windows[window].approvals.trust(taken.review);
    // The review of a trusted folder shows its scripts alone.
    if (!taken.covered) this.model.approved = taken.commands;
    if (taken.commands.includes(SCRIPTED)) this.model.scripts.add(taken.script);
  }

  async fire(window: number, seen: Set<string>) {
    const { mustRun, lapsed } = this.model;
    const { decision } = await this.windows[window].fire();
    assert.deepEqual(this.started.splice(0), mustRun);
    assert.equal(decision, lapsed ? 'ask' : 'proceed');
    seen.add(`${mustRun.length > 0 ? 'ran' : 'none'} ${decision}`);
  }
}

describe('trust, over any sequence of steps', () => {
  it('runs exactly what was approved, and asks whenever a guard has lapsed', async () => {
    const seen = new Set<string>();
    const window = fc.nat(1);
    const anyWindow = (trial: Trial, index: number) => trial.windows[index] ?? trial.otherProfile;
    const step = <T>(
      name: string,
      weight: number,
      value: fc.Arbitrary<T>,
      run: (t: Trial, v: T) => unknown,
    ) => ({
      weight,
      arbitrary: value.map((given) => ({
        run: (trial: Trial) => run(trial, given),
        [fc.toStringMethod]: () => `${name}(${JSON.stringify(given)})`,
      })),
    });
    const steps = fc.oneof(
      step('hooks', 2, fc.shuffledSubarray([': other', SCRIPTED]), (trial, rest) =>
        trial.edit({ commands: [ANCHOR, ...rest], broken: false }),
      ),
      step('script', 2, fc.constantFrom('one', 'two', 'six'), (trial, script) => trial.edit({ script })),
      step('layout', 1, fc.nat(4), (trial, indent) => trial.edit({}, indent)),
      step('broken', 2, fc.boolean(), (trial, broken) => trial.edit({ broken })),
      step('review', 2, window, (trial, index) => trial.takeReview(index)),
      step('approveEarlier', 2, fc.tuple(window, fc.nat(5)), (trial, [index, which]) =>
        trial.approve(index, trial.reviews[which % trial.reviews.length]),
      ),
      step('approveNow', 2, window, (trial, index) => {
        trial.takeReview(index);
        return trial.approve(index, trial.reviews.at(-1));
      }),
      step('revoke', 1, fc.nat(2), (trial, index) => {
        trial.model.approved = undefined;
        trial.model.scripts.clear();
        return anyWindow(trial, index).approvals.revoke(trial.base.group().key);
      }),
      step('runHooks', 1, fc.tuple(fc.nat(2), fc.nat(2)), (trial, [index, position]) =>
        anyWindow(trial, index).approvals.setRunHooks((trial.model.runHooks = position > 0)),
      ),
      step('switch', 1, fc.tuple(fc.nat(2), fc.boolean()), (trial, [index, on]) => {
        const world = anyWindow(trial, index);
        const [anchor] = world.hooks();
        return anchor && world.approvals.setSwitch(anchor, (trial.model.anchorOn = on));
      }),
      step('reload', 1, window, async (trial, index) => {
        await trial.windows[index].dispose();
        trial.windows[index] = trial.open();
      }),
      step('fire', 7, window, (trial, index) => trial.fire(index, seen)),
    );

    await fc.assert(
      fc.asyncProperty(fc.array(steps, { maxLength: 50, size: 'max' }), async (sequence) => {
        const trial = new Trial();
        trial.edit({});
        for (const { run } of sequence) await run(trial);
        for (const index of [0, 1]) await trial.fire(index, seen);
      }),
      { seed: Number(process.env.HOOKLINE_SEED ?? 1), numRuns: 80 },
    );
    assert.deepEqual([...seen].sort(), ['none ask', 'none proceed', 'ran ask', 'ran proceed']);
  }).timeout(120_000);
});
