// The shell lines behind `npm run guard` and `make guard`.
import { isRecord, parseRecord } from '../../base/values';

export function packageScript(packageJson: string, name: string): string | undefined {
  const scripts = parseRecord(packageJson)?.scripts;
  const script = isRecord(scripts) ? scripts[name] : undefined;
  return typeof script === 'string' ? script : undefined;
}

/** A target's commands, after a call of make for those that it needs. Without a name, the first target's. */
export function makeRecipe(makefile: string, name: string): string | undefined {
  const rules = [...makefile.matchAll(/^(\w[^:=\n]*):(?!=)(.*)((?:\n\t.*)*)/gm)];
  const [, , needs, commands] =
    rules.find(([, targets]) => !name || targets?.split(' ').includes(name)) ?? [];
  if (commands === undefined) return undefined;
  return (
    (needs?.trim() ? `make ${needs.trim()}` : '') +
    commands.replace(/\n\t[@+-]*/g, '\n').replaceAll('$(MAKE)', 'make')
  );
}
