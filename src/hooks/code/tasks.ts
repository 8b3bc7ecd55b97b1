// The shell lines behind `npm run guard` and `make guard`.
import { isRecord, parseRecord } from '../../base/values';

export function packageScript(packageJson: string, name: string): string | undefined {
  const scripts = parseRecord(packageJson)?.scripts;
  const script = isRecord(scripts) ? scripts[name] : undefined;
  return typeof script === 'string' ? script : undefined;
}

/** A target's commands, after a call of make for those that it needs. Without a name, the first target's. */
export function makeRecipe(makefile: string, name: string): string | undefined {
  const rules = [...makefile.matchAll(/^(\w[^:=\n]*):(?!=)(.*)((?:\n(?:\t.*|#.*|$))*)/gm)];
  const [, , needs, commands] =
    rules.find(([, targets]) => !name || targets?.split(' ').includes(name)) ?? [];
  if (commands === undefined) return undefined;
  const assignments = [...makefile.matchAll(/^(\w+)[ \t]*[:?]?=[ \t]*(.*)/gm)];
  const values = new Map([['MAKE', 'make'], ...assignments.map(([, key, value]) => [key, value] as const)]);
  const fill = (text: string): string =>
    text.replace(/\$[({](\w+)[)}]/g, (whole, key: string) => values.get(key) ?? whole);
  const recipe =
    (needs?.trim() ? `make ${needs.trim()}` : '') +
    commands.replace(/\n#.*/g, '').replace(/\n\t[@+-]*/g, '\n');
  // Twice, since a variable is often made of another.
  return fill(fill(recipe)).trimEnd();
}
