import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** The licence of each package that the bundles hold a part of. `inputs` are the bundled files' paths. */
export function noticesFor(inputs) {
  const folders = inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => readFileSync(path.join(folder, file), 'utf8').trim());
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  return `${['Hookline includes these packages.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
