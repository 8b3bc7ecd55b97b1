// Measures from inside the extension host, through Hookline's API. It talks to the suite by files in the folder.
const { readFileSync, renameSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const folder = vscode.workspace.workspaceFolders[0].uri.fsPath;

exports.activate = async () => {
  const hookline = await vscode.extensions.getExtension('hookline.hookline').activate();
  // Hookline's first look is on a timer that was set before this one.
  const activated = performance.now();
  await sleep(1);
  const firstLook = performance.now() - activated;

  vscode.commands.registerCommand('probe.run', async () => {
    const plan = JSON.parse(readFileSync(path.join(folder, 'plan.json'), 'utf8'));
    report('result.json', await run(hookline, plan).catch((error) => ({ error: String(error) })));
  });
  report('started.json', { pid: process.pid, firstLook });
};

function report(name, result) {
  const file = path.join(folder, name);
  writeFileSync(`${file}.part`, JSON.stringify(result));
  renameSync(`${file}.part`, file);
}

/** Fires events that each run one hook, and then idles for `idleMs`. */
async function run(hookline, { events, gapMs, idleMs }) {
  const session = await hookline.startSession({ agent: 'probe', folder });
  // Lets the palette close.
  await sleep(300);
  const times = [];
  const stalls = await stallsDuring(async () => {
    for (const event of events) {
      if (gapMs) await sleep(gapMs);
      const start = performance.now();
      const { runs } = await session.fire(event);
      times.push(performance.now() - start);
      if (runs.length !== 1 || runs[0].exitCode !== 0) throw new Error(`These ran: ${JSON.stringify(runs)}`);
    }
    await sleep(idleMs);
  });
  await session.end();
  return { times, stalls };
}

/** The gaps between the ticks of a 1 ms timer, that millisecond included. */
async function stallsDuring(work) {
  const gaps = [];
  let last = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    gaps.push(now - last);
    last = now;
  }, 1);
  await work().finally(() => clearInterval(timer));
  return gaps;
}
