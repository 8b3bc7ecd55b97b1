import { cpSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT, scratchDir, write } from '../../support/scratch';
import { toolCall } from './window';

/** A scratch project with these files. */
export function project(files = {}, name = 'project') {
  const dir = scratchDir(name);
  for (const [file, content] of Object.entries(files)) write(dir, file, content);
  return {
    dir,
    write: (file, content) => write(dir, file, content),
    has: (file) => existsSync(path.join(dir, file)),
    read: (file) => (existsSync(path.join(dir, file)) ? readFileSync(path.join(dir, file), 'utf8') : ''),
  };
}

export function demoProject() {
  const demo = project({}, 'demo-project');
  cpSync(path.join(ROOT, 'examples/demo-project'), demo.dir, { recursive: true });
  return demo;
}

/** A tool call that fires hooks and needs no approval. */
export const LOOK = toolCall('Glob', { pattern: '*' });

/** Trusts the window's folder through the palette and the full list. */
export async function trustFolder(window) {
  await window.command('Hookline: Review and Trust Hooks');
  const review = window.webview().locator('.review');
  await review.getByRole('button', { name: 'Trust', exact: true }).click();
  await review.waitFor({ state: 'detached' });
}
