import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Engine } from '../../src/engine/engine';
import { Journal } from '../../src/history/journal';
import { findPlaces } from '../../src/hooks/places';
import { hooksOf } from '../../src/hooks/sources/group';
import { mentionsThread } from '../../src/hooks/code/mentionsThread';
import { HelperRunner } from '../../src/process/helperRunner';
import { Approvals } from '../../src/trust/approvals';
import { readSettings } from '../../src/trust/decisions';
import { Ledger } from '../../src/trust/ledger';
import { reviewOf } from '../../src/trust/review';
import { DecisionStore } from '../../src/trust/store';
import { cleanEnv, ROOT, scratchDir, write } from './scratch';

const worlds: { dispose() }[] = [];
// The benchmarks use worlds too, outside mocha.
globalThis.afterEach?.(() => Promise.all(worlds.splice(0).map((world) => world.dispose())));

/** Stands in for one value of VS Code's state, which is stored as JSON. */
const readApart = mentionsThread(path.join(ROOT, 'dist/mentions.js'));

export function memorySlot(value?) {
  return { get: () => value, set: async (next) => void (value = next && JSON.parse(JSON.stringify(next))) };
}

/** A hooks file with these handlers on one event. A string is a command. */
export function hooksFile(event, ...handlers) {
  const groups = handlers.map((given) => {
    const { matcher, ...handler } =
      typeof given === 'string' ? { command: given, matcher: undefined } : given;
    return { matcher, hooks: [{ type: 'command', ...handler }] };
  });
  return { hooks: { [event]: groups } };
}

/** A command that prints a well-formed PreToolUse answer. */
export function answering(fields, event = 'PreToolUse') {
  return `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...fields } })}'`;
}

export function bash(command = 'ls') {
  return { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } } as const;
}

/** What one editor window holds, on a scratch home and project. Pass another world's parts for a second window. */
export function createWorld({
  home = scratchDir('home'),
  folder = scratchDir('project'),
  profile = memorySlot(),
  oldProfile = memorySlot(),
  settings = {},
  env = {},
} = {}) {
  const environment = cleanEnv(home, env);
  const places = { ...findPlaces(environment, home), managed: path.join(home, 'managed') };
  const runner = new HelperRunner(path.join(ROOT, 'dist/helper.js'), environment);
  const ledger = new Ledger(places);
  const store = new DecisionStore(
    ledger,
    [profile, oldProfile],
    readSettings((name) => settings[name]),
  );
  const engine = new Engine(places, store, runner, readApart);
  const approvals = new Approvals(store, engine.gate, places);

  const world = {
    ...{ home, folder, profile, places, runner, ledger, store, engine, approvals, env: environment },
    notices: [],
    questions: [],
    answer: false,
    write: (file, content) => write(folder, file, content),
    read: (file) =>
      existsSync(path.join(folder, file)) ? readFileSync(path.join(folder, file), 'utf8') : undefined,
    personal: (content) => write(places.hooklineHome, 'hooks.json', content),
    project: (content) => write(folder, '.claude/settings.json', content),
    /** The first group of a kind, or the one with this key. */
    group: (kind = 'folder') =>
      engine.loader.groups(folder).find((group) => group.kind === kind || group.key === kind),
    hooks: (kind = 'folder') => hooksOf(world.group(kind)),
    review: (kind = 'folder') => reviewOf(world.group(kind), [folder], engine.gate()),
    trust: (kind = 'folder') => approvals.trust(world.review(kind)),
    /** A session that has not fired SessionStart. */
    unstarted: (options = {}) =>
      engine.session({
        agent: 'test',
        folder,
        onNotice: (notice) => world.notices.push(notice),
        ask: async (question) => (world.questions.push(question), world.answer),
        ...options,
      }),
    session: (options = {}) => world.unstarted(options).start(),
    fire: (event: object = bash(), options = {}) => world.unstarted(options).fire(event),
    /** The runs that the command line and the relay have recorded. */
    recordedRuns: () => [...new Journal(places).runs([folder])].flat().sort((a, b) => a.at - b.at),
    dispose: () => runner.dispose().then(() => store.reconcile().catch(() => undefined)),
  };
  worlds.push(world);
  return world;
}

/** A command that waits until the test creates `file`, so that no test depends on timing. */
export function waitFor(file) {
  return `until [ -e ${file} ]; do sleep 0.05; done`;
}

/** A process that has ended and waits to be collected does not count. */
export function isRunning(pid) {
  if (process.platform !== 'linux') return spawnSync('kill', ['-0', String(pid)]).status === 0;
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
