import { createScanner, type Node } from 'jsonc-parser';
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

/** A syntax error or a merge conflict must not lift a restriction, so those are picked out of the text. */
export function salvageSettings(document: Document): ClaudeSettings {
  const { text } = document;
  const start = /"deny"\s*:\s*\[/.exec(text);
  const denyRules: ClaudeSettings['denyRules'] = [];
  if (start) {
    const scanner = createScanner(text, true);
    scanner.setPosition(start.index + start[0].length);
    for (scanner.scan(); !/^[\]:]?$/.test(text.charAt(scanner.getTokenOffset())); scanner.scan()) {
      const offset = scanner.getTokenOffset();
      if (text[offset] === '"')
        denyRules.push({ rule: scanner.getTokenValue().trim(), line: document.lineAt(offset) });
    }
  }
  return { denyRules, allowManagedHooksOnly: /"allowManagedHooksOnly"\s*:\s*true/.test(text) || undefined };
}
