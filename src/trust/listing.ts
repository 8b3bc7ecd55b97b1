import { commandLine, matcherLabel, type Hook } from '../hooks/hook';
import { redactCommand } from '../hooks/redact';
import type { Group } from '../hooks/sources/group';
import { visibleLine } from '../hooks/text';
import { hookOptions } from './review';

/** A group's hooks as text to compare, one entry a hook. Secrets are left out, since it is stored. */
export type Listing = { file: string; entries: string[] }[];

export function listingOf(group: Group): Listing {
  return group.files.flatMap(({ name, content }) => {
    if (!content?.readable) return [];
    const setting = content.settings.disableAllHooks ? ['disableAllHooks: true'] : [];
    return [
      { file: name, entries: [...setting, ...content.hooks.map((hook) => entryOf(hook, redactCommand))] },
    ];
  });
}

export function entryOf(hook: Hook, show: (command: string) => string = String): string {
  const heading = [
    hook.event,
    visibleLine(matcherLabel(hook)),
    ...hookOptions(hook).map(([label, value]) => `${label}: ${value}`),
  ];
  return `${heading.join(' · ')}\n${visibleLine(show(commandLine(hook)))}`;
}
