import { chromium } from 'playwright-core';
import { findOnPath } from '../../../scripts/lib/paths.mjs';

export function launchBrowser(env) {
  const executablePath = ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean);
  if (!executablePath) throw new Error('The editor tests need chromium on PATH.');
  return chromium.launch({
    executablePath,
    env,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-gpu',
      '--disable-quic',
      '--disable-sync',
      // Nothing but the editor is reachable.
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}
