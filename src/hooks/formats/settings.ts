import { createScanner, getNodeValue, type Node } from 'jsonc-parser';
import { nearest } from '../../base/spelling';
import { faultOfRule, type PermissionRule } from '../match/rules';
import { booleanOf, type Document, field, itemsOf, propertiesOf, type Property, stringOf } from './document';

/** The keys of a Claude Code settings file, besides `hooks`, that Hookline honours. */
export interface ClaudeSettings {
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
  enabledPlugins?: Map<string, boolean>;
  /** The values of `env`. */
  env?: Map<string, string>;
  /** The options that each plugin has been given. */
  pluginOptions?: Map<string, Map<string, string>>;
}

const RULE_KINDS = ['deny', 'ask'] as const;
const NOT_TEXT = { severity: 'error', message: 'A rule must be text, such as "Read(.env)".' } as const;

export function readSettings(root: Node): ClaudeSettings {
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
    env: textsIn(field(root, 'env')),
    pluginOptions: new Map(
      propertiesOf(field(root, 'pluginConfigs')).map(({ name, value }) => [
        name,
        textsIn(field(value, 'options')),
      ]),
    ),
  };
}

/** An object's values as a variable would hold them. */
export function textsIn(node: Node | undefined): Map<string, string> {
  return new Map(
    propertiesOf(node).flatMap(({ name, value }) =>
      value.type === 'null' || value.type === 'object' ? [] : [[name, String(getNodeValue(value))]],
    ),
  );
}

/** Reads `permissions.deny` and `permissions.ask`, and reports the entries that cannot be held to a call. */
export function readRules(document: Document, root: Node): PermissionRule[] {
  reportUnreadRules(document, root);
  return RULE_KINDS.flatMap((kind) =>
    ruleNodes(document, root, kind).flatMap((node) => {
      const text = stringOf(node)?.trim();
      const fault = text === undefined ? NOT_TEXT : text ? faultOfRule(text) : undefined;
      if (fault?.severity === 'error') document.drop(node, fault.message);
      else if (fault) document.warn(node, fault.message);
      return text ? [{ kind, text, file: document.file, line: document.lineAt(node.offset) }] : [];
    }),
  );
}

/** A merge can leave a key twice, and the rules under the first must not vanish. */
function ruleNodes(document: Document, root: Node, kind: PermissionRule['kind']): Node[] {
  const counted = field(field(root, 'permissions'), kind);
  return propertiesOf(root)
    .flatMap(({ name, value }) => (name === 'permissions' ? propertiesOf(value) : []))
    .filter(({ name }) => name === kind)
    .flatMap(({ key, value }) => {
      const nodes = itemsOf(value);
      if (value !== counted && nodes.length > 0)
        document.warn(key, `A repeated key hides these "${kind}" rules from other tools. Join the lists.`);
      return nodes;
    });
}

/** Rules under a misspelt or misplaced key would otherwise pass for a setting that is not known. */
function reportUnreadRules(document: Document, root: Node): void {
  const holdsRules = ({ value }: Property): boolean => itemsOf(value).some(stringOf);
  const unread = propertiesOf(root).flatMap((property) => {
    const { name, value } = property;
    if (holdsRules(property)) return /^(permissions|deny|ask)$/i.test(name) ? property : [];
    const lists = propertiesOf(value).filter((list) => holdsRules(list) && nearest(list.name, RULE_KINDS));
    if (name === 'permissions') return lists.filter((list) => !/^(deny|ask)$/.test(list.name));
    return lists.length > 0 && nearest(name, ['permissions', 'rules']) ? property : [];
  });
  for (const { name, key } of unread)
    document.drop(
      key,
      `Nothing reads the rules under "${name}". Write {"permissions": {"deny": [...]}}, or "ask".`,
    );
}

/** A syntax error or a merge conflict must not lift a restriction, so these are picked out of the text. */
export function salvageRules(document: Document): PermissionRule[] {
  const { text, file } = document;
  const scanner = createScanner(text, true);
  return [...text.matchAll(/"(deny|ask)"\s*:\s*\[/g)].flatMap((start) => {
    const kind = start[1] === 'deny' ? 'deny' : 'ask';
    const rules: PermissionRule[] = [];
    scanner.setPosition(start.index + start[0].length);
    for (scanner.scan(); !/^[\]:]?$/.test(text.charAt(scanner.getTokenOffset())); scanner.scan()) {
      const offset = scanner.getTokenOffset();
      if (text[offset] === '"')
        rules.push({ kind, text: scanner.getTokenValue().trim(), file, line: document.lineAt(offset) });
    }
    return rules;
  });
}

export function salvageSettings({ text }: Document): ClaudeSettings {
  return { allowManagedHooksOnly: /"allowManagedHooksOnly"\s*:\s*true/.test(text) || undefined };
}
