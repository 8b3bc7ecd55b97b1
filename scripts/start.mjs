// Opens a scratch copy of the demo project in a real editor, with Hookline and a scripted model.
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { startCodeServer } from './lib/codeServer.mjs';
import { downloadVSCode, startDesktop } from './lib/desktop.mjs';
import { DEMO_PROJECT, findOnPath, ROOT, SCRIPTED_MODEL } from './lib/paths.mjs';
import { createProfile } from './lib/profile.mjs';
import { findOrInstall } from './lib/programs.mjs';
import { packVsix } from './lib/vsix.mjs';

const WHAT_TO_TRY = `
What to try:
  1. Hookline asks about the project's three hooks. Review them, and choose Trust.
  2. In Chat, send "@hookline add a French greeting", and approve the edits. The model is scripted, so
     it needs no account and plays the same demo for any prompt:
       - the guard blocks its write to .env
       - the formatter tidies greetings.json after its edit
       - the Stop gate sends it back to fix a failing check
  3. Change a command in .claude/settings.json. The hooks stop running until you trust them again.

The project and the profile are scratch copies. Ctrl+C removes them.`;

const profile = createProfile();
process.on('exit', profile.remove);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());

const project = path.join(profile.dir, 'demo-project');
cpSync(DEMO_PROJECT, project, { recursive: true });

async function openInBrowser(program) {
  const vsix = path.join(profile.dir, 'hookline.vsix');
  await packVsix(vsix);
  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer({ program, profile, vsix, extensions: [SCRIPTED_MODEL], password });
  console.log(`\nOpen      ${server.addressOf(project)}\nPassword  ${password}`);
  return server;
}

function openOnDesktop(program, ...flags) {
  process.prependListener('exit', closeDesktop);
  return startDesktop({ program, profile, extensions: [ROOT, SCRIPTED_MODEL], args: [...flags, project] });
}

/** `code` detaches the editor from its launcher. While it runs, the profile's lock file holds its id. */
function closeDesktop() {
  const lock = path.join(profile.userData, 'code.lock');
  const pid = existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0;
  try {
    if (pid > 0) process.kill(pid);
  } catch {
    // The user has already closed it.
  }
}

async function openEditor() {
  const code = findOnPath('code');
  // In a remote terminal, `code` only talks to the user's own window and cannot take a profile.
  if (code && !code.includes('remote-cli')) return openOnDesktop(code, '--wait');
  const codeServer = findOrInstall('code-server');
  return codeServer ? openInBrowser(codeServer) : openOnDesktop(await downloadVSCode());
}

try {
  const editor = await openEditor();
  console.log(WHAT_TO_TRY);
  if ((await editor.exited) !== 0) throw new Error('The editor ended unexpectedly.');
} catch (error) {
  console.error(`${error.message}\nnpm start needs VS Code's "code", code-server or micromamba on PATH.`);
  process.exit(1);
}
