import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { decodeText } from '../base/files';
import { realPath } from '../base/paths';
import { count, timeLabel } from '../base/text';
import type { OwnFile } from '../history/ownFiles';
import { ORIGINS, type Version } from '../history/versions';
import { redactOutput } from '../hooks/redact';
import type { VersionView } from '../webview/protocol';
import type { Catalog } from './catalog';
import { attempt, inform, warn } from './messages';
import { choose, PICKER_OPTIONS } from './picker';
import type { Services } from './services';

const SCHEME = 'hookline-version';

/** Opening hook files, and viewing and restoring their versions. Paths that are not listed files are ignored. */
export class HookFiles implements vscode.Disposable {
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: async ({ query }) => {
      const { file = '', hash } = Object.fromEntries(new URLSearchParams(query));
      return hash ? decodeText(await this.services.versions.contentOf(file, { hash })) : '';
    },
  });

  constructor(private readonly services: Services) {}

  /** Creates the file first, if it is Hookline's own. */
  async open(file: string, line = 1): Promise<void> {
    const { catalog, ownFiles } = this.services;
    const own = this.own(file);
    const listed = [...catalog.groups().flatMap(({ files }) => files), ...catalog.nativeFiles()];
    if (!listed.some((one) => one.path === file) && !catalog.problems().some((one) => one.file === file))
      return;
    await attempt(async () => {
      if (own && !existsSync(file)) await ownFiles.create(own);
      void catalog.look();
      const selection = new vscode.Range(line - 1, 0, line - 1, 0);
      await vscode.window.showTextDocument(uriOf(file), { selection, preview: false });
    });
  }

  async versionsOf(file: string): Promise<VersionView[]> {
    const own = this.own(file);
    const objection = own && this.services.ownFiles.objectionTo(own);
    if (objection) throw new Error(objection);
    const versions = own ? await this.services.versions.list(file) : [];
    return versions.map(({ at, hash, current, origin, hookCount, size }) => ({
      at,
      hash,
      current,
      origin: ORIGINS[origin],
      facts: [
        hookCount === null ? 'cannot be loaded' : count(hookCount, 'hook'),
        size < 1024 ? `${size} B` : `${(size / 1024).toFixed(1)} KB`,
      ],
    }));
  }

  async view(file: string, { at, hash }: Pick<Version, 'at' | 'hash'>): Promise<void> {
    if (!this.own(file)) return;
    const stored = (query: Record<string, string>): vscode.Uri =>
      vscode.Uri.file(file).with({ scheme: SCHEME, query: new URLSearchParams(query).toString() });
    const now = existsSync(file) ? uriOf(file) : stored({});
    const title = `${path.basename(file)}: ${timeLabel(at)} ↔ now`;
    await vscode.commands.executeCommand('vscode.diff', stored({ file, hash }), now, title);
  }

  async restore(file: string, version: Pick<Version, 'at' | 'hash'>): Promise<void> {
    const own = this.own(file);
    if (!own || !(await attempt(() => this.services.ownFiles.restore(own, version)))) return;
    void this.services.catalog.look();
    inform(`Restored the version from ${timeLabel(version.at)}`);
  }

  dispose(): void {
    this.provider.dispose();
  }

  private own(file: string): OwnFile | undefined {
    return this.services.catalog.ownFiles().find((own) => own.path === file);
  }
}

/** The file as the editor knows it. In a folder opened through a link, its real path would open a second editor. */
export function uriOf(file: string): vscode.Uri {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const prefix = realPath(uri.fsPath) + path.sep;
    if (file.startsWith(prefix)) return vscode.Uri.file(path.join(uri.fsPath, file.slice(prefix.length)));
  }
  return vscode.Uri.file(file);
}

export async function openFile(catalog: Catalog, files: HookFiles): Promise<void> {
  const choice = await choose(
    catalog.groups().flatMap((group) => group.files.map((file) => ({ group, file }))),
    ({ group, file }) => ({
      label: file.name,
      description: file.content ? group.title : `${group.title} · Not created yet`,
    }),
    { title: 'Open a hooks file', nothing: 'There are no hook files.' },
  );
  if (choice) await files.open(choice.file.path);
}

export async function showHistory(catalog: Catalog, files: HookFiles): Promise<void> {
  const file = await choose(catalog.ownFiles(), ({ path }) => ({ label: path }), {
    title: 'History of',
    nothing: 'There are no hook files.',
  });
  if (!file) return;
  const versions = await files.versionsOf(file.path).catch((error: unknown) => warn(messageOf(error)));
  if (!versions) return;
  const version = await choose(
    versions,
    ({ at, origin, facts, current }) => ({
      label: timeLabel(at),
      description: [origin, ...facts, ...(current ? ['Current'] : [])].join(' · '),
    }),
    { title: file.path, nothing: 'This file has no versions yet.' },
  );
  if (!version) return;
  const action = await vscode.window.showQuickPick(version.current ? ['View'] : ['View', 'Restore'], {
    ...PICKER_OPTIONS,
    title: timeLabel(version.at),
  });
  if (action === 'View') await files.view(file.path, version);
  if (action === 'Restore') await files.restore(file.path, version);
}

export async function showProblems(catalog: Catalog, files: HookFiles): Promise<void> {
  const problem = await choose(
    catalog.problems(),
    ({ message, file, line }) => ({ label: redactOutput(message), detail: `${file}:${line}` }),
    {
      title: 'Problems',
      nothing: 'No problems were found.',
    },
  );
  if (problem) await files.open(problem.file, problem.line);
}
