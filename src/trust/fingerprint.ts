import { hash } from '../base/hash';
import { memoize } from '../base/values';
import type { HooksFile } from '../hooks/formats/hooksFile';
import { signatureOf } from '../hooks/hook';
import type { PermissionRule } from '../hooks/match/rules';
import { type Group, standsFor } from '../hooks/sources/group';
import { MISSING } from './code/disk';
import type { Decisions } from './decisions';
import type { Entry, Grant } from './records';

const signatureOfContent = memoize(({ hooks, settings }: HooksFile): string =>
  hooks.length === 0 && settings.disableAllHooks === undefined
    ? ''
    : hash(JSON.stringify([hooks.map(signatureOf), settings.disableAllHooks ?? null])),
);

/** Covers a file's hooks, their order and whether it switches hooks off. Empty if it does nothing. */
export function fileSignature(content: HooksFile | undefined): string {
  return content ? signatureOfContent(content) : '';
}

/** Covers a group's hooks, file by file, wherever the group is. */
const filesSignature = memoize((group: Group): string => {
  const files = group.files.map(({ name, content }) => [name, fileSignature(content)]);
  return hash(JSON.stringify([group.kind, files.filter(([, signature]) => signature !== '')]));
});

export function hooksSignature(group: Group): string {
  return `${group.key}\n${filesSignature(group)}`;
}

/** Names exactly what trust approves: the hooks, the content of their code, and the loss of any rule. */
export function fingerprintOf(
  group: Group,
  scripts: { owner: string; name: string; hash: string }[],
  liftedRules: PermissionRule[],
): string {
  return hash(
    JSON.stringify([
      filesSignature(group),
      scripts.flatMap(({ owner, name, hash }) =>
        hash === MISSING ? [] : [[owner === group.key, name, hash]],
      ),
      ...liftedRules.map(({ kind, text }) => [kind, text]),
    ]),
  );
}

/** The grant that covers the group, or else the one that it has changed from. */
export function grantOf(group: Group, decisions: Decisions): Entry<Grant> | undefined {
  const grants = decisions.grants(group.key).map((grant) => {
    if (grant === decisions.records.grants[group.key]) return grant;
    const files = grant.value.files.filter(
      ({ name }) =>
        !decisions.mayLack(group.key, name) ||
        group.files.some((file) => file.content && standsFor(file, name)),
    );
    return { ...grant, value: { ...grant.value, files } };
  });
  return grants.find(({ value }) => isCovered(group, value)) ?? grants[0];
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
