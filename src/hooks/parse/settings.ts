import type { Node } from 'jsonc-parser';
import { booleanOf, field, itemsOf, propertiesOf, stringOf, type Document } from './document';

/** The keys of a Claude Code settings file, besides `hooks`, that Hookline honours. */
export interface ClaudeSettings {
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
  enabledPlugins?: Map<string, boolean>;
  denyRules?: { rule: string; line: number }[];
}

export function readSettings(document: Document, root: Node): ClaudeSettings {
  return {
    disableAllHooks: booleanOf(field(root, 'disableAllHooks')),
    allowManagedHooksOnly: booleanOf(field(root, 'allowManagedHooksOnly')),
    enabledPlugins: new Map(
      // A list holds version constraints, and enables the plugin.
      propertiesOf(field(root, 'enabledPlugins')).map(({ name, value }) => [
        name,
        booleanOf(value) ?? value.type === 'array',
      ]),
    ),
    denyRules: itemsOf(field(field(root, 'permissions'), 'deny')).flatMap((node) => {
      const rule = stringOf(node)?.trim();
      return rule ? [{ rule, line: document.lineAt(node.offset) }] : [];
    }),
  };
}

/** A syntax error elsewhere in the file must not lift an administrator's restriction. */
export function salvageSettings({ text }: Document): ClaudeSettings {
  return /"allowManagedHooksOnly"\s*:\s*true/.test(text) ? { allowManagedHooksOnly: true } : {};
}
