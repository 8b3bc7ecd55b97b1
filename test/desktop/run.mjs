// Runs the extension-host tests in a downloaded VS Code. On Linux without a screen, use xvfb-run.
import path from 'node:path';
import { downloadVSCode, startDesktop } from '../../scripts/lib/desktop.mjs';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { createProfile } from '../../scripts/lib/profile.mjs';

const program = await downloadVSCode().catch((error) => {
  console.error(`${error.message}\nNo desktop test ran. "npm run test:editor" uses code-server instead.`);
  process.exit(1);
});

const profile = createProfile();
process.on('exit', profile.remove);
process.on('SIGINT', () => process.exit(130));

// Not test-electron's runTests, which would hand the user's whole environment to the hooks.
const { exited } = startDesktop({
  program,
  profile,
  extensions: [ROOT],
  args: [`--extensionTestsPath=${path.join(ROOT, 'test', 'desktop', 'suite.js')}`],
  env: { HOOKLINE_HOME: path.join(profile.home, '.hookline') },
});
process.exitCode = (await exited) ?? 1;
