import { hash } from '../base/hash';
import { memoize } from '../base/values';
import type { HooksFile } from '../hooks/formats/hooksFile';
import { signatureOf } from '../hooks/hook';
import type { PermissionRule } from '../hooks/match/rules';
import { type Group, standsFor } from '../hooks/sources/group';
import type { Grant } from './records';

const signatureOfContent = memoize(({ hooks, settings }: HooksFile): string =>
  hooks.length === 0 && settings.disableAllHooks === undefined
    ? ''
    : hash(JSON.stringify([hooks.map(signatureOf), settings.disableAllHooks ?? null])),
);

/** Covers a file's hooks, their order and whether it switches hooks off. Empty if it does nothing. */
export function fileSignature(content: HooksFile | undefined): string {
  return content ? signatureOfContent(content) : '';
}

/** Covers a group's hooks, file by file. */
export const hooksSignature = memoize((group: Group): string => {
  const files = group.files.map(({ name, content }) => [name, fileSignature(content)]);
  return hash(JSON.stringify([group.key, files.filter(([, signature]) => signature !== '')]));
});

/** Names exactly what a Trust button approves: the hooks, the content of their scripts, and the loss of any rule. */
export function fingerprintOf(
  group: Group,
  scripts: { owner: string; name: string; hash: string }[],
  liftedRules: PermissionRule[],
): string {
  return hash(
    JSON.stringify([
      hooksSignature(group),
      scripts.map(({ owner, name, hash }) => [owner, name, hash]),
      ...liftedRules.map(({ kind, text }) => [kind, text]),
    ]),
  );
}

/** Whether the grant covers the group as it is now. A file that cannot be read runs nothing, so it is left out. */
export function isCovered(group: Group, grant: Grant): boolean {
  const names = new Set([...group.files, ...grant.files].map(({ name }) => name));
  return [...names].every((name) => {
    const content = group.files.find((file) => standsFor(file, name))?.content;
    const approved = grant.files.find((file) => file.name === name)?.signature ?? '';
    return content?.readable === false || fileSignature(content) === approved;
  });
}
