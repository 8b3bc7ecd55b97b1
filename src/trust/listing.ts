import { commandLine, matcherLabel, type Hook } from '../hooks/hook';
import type { HooksFile } from '../hooks/parse/hooksFile';
import { redactCommand, redactOutput } from '../hooks/redact';
import type { Group } from '../hooks/sources/group';
import { visibleLine } from '../hooks/text';
import { hookOptions } from './review';

/** A group's hooks as text to compare, one entry a hook. Secrets are left out, since it is stored. */
export type Listing = { file: string; entries: string[] }[];

export function listingOf(group: Group): Listing {
  return group.files.flatMap(({ name, content }) => {
    if (!content?.readable) return [];
    return [
      {
        file: name,
        entries: [...settingEntries(content), ...content.hooks.map((hook) => entryOf(hook, 'redacted'))],
      },
    ];
  });
}

/** `false` counts too, since it can turn another file's hooks back on. */
export function settingEntries(content: HooksFile | undefined): string[] {
  const value = content?.settings.disableAllHooks;
  return value === undefined ? [] : [`disableAllHooks: ${value}`];
}

export function entryOf(hook: Hook, form: 'whole' | 'redacted' = 'whole'): string {
  const heading = [
    hook.event,
    visibleLine(matcherLabel(hook)),
    ...hookOptions(hook, form === 'whole' ? String : redactOutput).map(
      ([label, value]) => `${label}: ${value}`,
    ),
  ];
  return `${heading.join(' · ')}\n${visibleLine(form === 'whole' ? commandLine(hook) : redactCommand(commandLine(hook)))}`;
}
