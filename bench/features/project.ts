import { setTimeout as sleep } from 'node:timers/promises';
import { createWorld, hooksFile } from '../../test/support/world';

export const HOOKS_FILE = '.hookline/hooks.json';
/** Longer than a new file is read again in spite of an unchanged stamp. */
const SETTLE_MS = 60;

const SCRIPT = `#!/bin/sh\n${'grep -q "rm -rf" "$1" && { echo Blocked >&2; exit 2; }\n'.repeat(40)}`;
const LONG_COMMAND = `input=$(cat); ${`echo "$input" | jq -r '.tool_input.file_path' | grep -q '\\.env$' && exit 2; `.repeat(26)}`;

/** Of ten hooks, three start a script of their own, five have a rule, one is long and one has a mistake. */
function handler(index: number) {
  const script = `"$CLAUDE_PROJECT_DIR"/scripts/check-${index}.sh`;
  if (index % 10 === 0) return { matcher: 'Write', command: `${LONG_COMMAND} : ${index}` };
  if (index % 10 === 1) return { matcher: 'Edit', command: `prettier --write "$FILE_${index}" $TOOL_INPUT` };
  if (index % 10 < 5) return { matcher: 'Edit|Write', command: script, timeout: 30 };
  return { matcher: 'Bash', if: `Bash(deploy-${index} *)`, command: `echo 'Not ${index}' >&2; exit 2` };
}

/** A trusted project with this many hooks. */
export async function project(size: number) {
  const world = createWorld();
  const handlers = Array.from({ length: size }, (_, index) => handler(index));
  const scripts = handlers.flatMap(({ command }) => /scripts\/.*/.exec(command) ?? []);
  for (const script of scripts) world.write(script, `${SCRIPT}# ${script}\n`);
  let edits = 0;

  /** Changes one hook. */
  async function edit() {
    handlers.at(-1).command = `echo 'Edit ${++edits}' >&2; exit 2`;
    world.write(HOOKS_FILE, hooksFile('PreToolUse', ...handlers));
    await sleep(SETTLE_MS);
  }

  /** Changes every command, so that nothing known about the old ones helps. */
  function rewrite() {
    for (const changed of handlers) changed.command += ' ';
    return edit();
  }

  /** Makes one hook's script huge, and has it start a bundle. */
  async function enlarge(round: number) {
    const lines = (amount: number, line: (index: number) => string) =>
      Array.from({ length: amount }, (_, index) => line(index)).join('\n');
    const bundle = lines(
      30_000,
      (at) => `function f${at}(a){return a.run("part ${at}",${round})||require("fs")}`,
    );
    const steps = lines(14_000, (at) => `if grep -q "word ${at}" "$1"; then echo ${round} >&2; exit 2; fi`);
    world.write('scripts/bundle.js', bundle);
    world.write(scripts[0], `#!/bin/sh\nnode scripts/bundle.js\n${steps}\n`);
    await sleep(SETTLE_MS);
  }

  await edit();
  await world.trust();
  return { ...world, size, scripts, edit, rewrite, enlarge, label: `${size.toLocaleString('en-US')} hooks` };
}

export type Project = Awaited<ReturnType<typeof project>>;
