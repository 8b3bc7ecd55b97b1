import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { OwnFile } from '../../history/ownFiles';
import { timeLabel } from '../../history/time';
import { ORIGINS, type Version } from '../../history/versionIndex';
import { decodeText } from '../../hooks/parse/fileText';
import { realPath } from '../../hooks/paths';
import { count } from '../../hooks/text';
import type { VersionView } from '../../webview/protocol';
import { attempt, inform } from '../messages';
import type { Services } from '../services';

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
    if (!catalog.groups().some(({ files }) => files.some((listed) => listed.path === file))) return;
    await attempt(async () => {
      if (own && !existsSync(file)) await ownFiles.create(own);
      catalog.look();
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
    this.services.catalog.look();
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
