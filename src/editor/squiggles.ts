import * as vscode from 'vscode';
import type { FileContent } from '../base/fileCache';
import { decodeText } from '../base/files';
import { inSlices, mapped, type Work } from '../base/slices';
import { visibleLine } from '../base/text';
import { withSameMark } from '../history/ownFiles';
import { type HooksFile, readHooksFile } from '../hooks/formats/hooksFile';
import { parseAhead } from '../hooks/formats/parseAhead';
import type { Problem } from '../hooks/hook';
import { MAX_FILE_BYTES } from '../hooks/limits';
import { redactOutput } from '../hooks/redact';
import type { Group, GroupFile } from '../hooks/sources/group';
import { nativeFiles } from '../relay/native/index';
import { limitedTo } from '../status/workspace';
import { uriOf } from './hookFiles';
import { attempt } from './messages';
import type { Services } from './services';

const APPLY_FIX = 'hookline.applyFix';
const TYPING_DELAY_MS = 300;

interface Checked {
  file: GroupFile;
  content: HooksFile;
  marks: { problem: Problem; diagnostic: vscode.Diagnostic }[];
}

/** Shows problems in the files and in VS Code's Problems view, with quick fixes in Hookline's own files. */
export class Squiggles implements vscode.Disposable {
  private readonly collection = vscode.languages.createDiagnosticCollection('Hookline');
  private checked = new Map<string, Checked>();
  private native = new Set<string>();
  private checks = 0;
  private timer?: NodeJS.Timeout;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly services: Services) {
    const checkSoon = (document: vscode.TextDocument): void => {
      const uri = document.uri.toString();
      if (!this.checked.has(uri) && !this.native.has(uri)) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.check(), TYPING_DELAY_MS);
    };
    this.subscriptions = vscode.Disposable.from(
      this.collection,
      services.catalog.changed.on(() => this.check()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => checkSoon(document)),
      vscode.workspace.onDidCloseTextDocument(checkSoon),
      vscode.commands.registerCommand(APPLY_FIX, (apply: () => Promise<void>) => attempt(apply)),
      vscode.languages.registerCodeActionsProvider(
        { pattern: '**/hooks.json' },
        { provideCodeActions: (document, range) => this.fixesAt(document, range) },
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      ),
    );
  }

  dispose(): void {
    this.checks++;
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private check(): void {
    void inSlices(this.checkAll(++this.checks));
  }

  private *checkAll(check: number): Work {
    const { catalog, engine } = this.services;
    const checked = new Map<string, Checked>();
    for (const saved of catalog.groups()) {
      const group = yield* asBeingTyped(saved);
      const problems =
        group === saved ? catalog.problemsOf(group) : yield* catalog.check(group, limitedTo(saved));
      for (const file of group.files) {
        const { content } = file;
        if (!content) continue;
        const own = problems.filter((problem) => problem.file === file.path);
        const marks = yield* mapped(own, (problem) => ({
          problem,
          diagnostic: diagnosticOf(problem, content),
        }));
        checked.set(uriOf(file.path).toString(), { file, content, marks });
      }
    }
    if (check !== this.checks) return;
    this.checked = checked;
    this.collection.clear();
    this.collection.set(
      [...this.checked].map(([uri, { marks }]) => [
        vscode.Uri.parse(uri),
        marks.map((mark) => mark.diagnostic),
      ]),
    );
    const native = nativeFiles(engine.places, process.env, catalog.folders, unsavedContent);
    this.native = new Set([...native, ...catalog.nativeFiles()].map(({ path }) => uriOf(path).toString()));
    this.collection.set(
      native.map((file) => [uriOf(file.path), file.problems.map((problem) => diagnosticOf(problem, file))]),
    );
  }

  private fixesAt(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const checked = this.checked.get(document.uri.toString());
    if (checked?.file.format !== 'hookline') return [];
    return checked.marks.flatMap(({ problem: { fix }, diagnostic }) => {
      if (!fix || !diagnostic.range.intersection(range)) return [];
      const action = new vscode.CodeAction(visibleLine(fix.title), vscode.CodeActionKind.QuickFix);
      const apply = (): Promise<void> => this.apply(document, checked, fix.apply());
      action.command = { command: APPLY_FIX, title: action.title, arguments: [apply] };
      return Object.assign(action, { diagnostics: [diagnostic], isPreferred: true });
    });
  }

  /** With unsaved changes the fix joins them, and saving is left to the user. */
  private async apply(
    document: vscode.TextDocument,
    { file, content }: Checked,
    fixed: string,
  ): Promise<void> {
    const { catalog, ownFiles } = this.services;
    const own = catalog.ownFiles().find(({ path }) => path === file.path);
    const stale = new Error('The file has changed since it was checked. Try again.');
    if (!own) throw stale;
    const objection = ownFiles.objectionTo(own);
    if (objection) throw new Error(objection);

    if (document.isDirty) {
      if (document.getText() !== content.document.text) throw stale;
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), fixed);
      await vscode.workspace.applyEdit(edit);
      return;
    }
    await ownFiles.write(own, 'settings', (bytes) => {
      if (!bytes || decodeText(bytes) !== content.document.text) throw stale;
      return withSameMark(bytes, fixed);
    });
    void catalog.look();
  }
}

/** The group with unsaved text in place of what is on disk. */
function* asBeingTyped(group: Group): Work<Group> {
  const files: GroupFile[] = [];
  for (const file of group.files) {
    const unsaved = unsavedContent(file.path);
    if (unsaved?.kind === 'read') yield* parseAhead(decodeText(unsaved.bytes));
    files.push(unsaved ? { ...file, content: readHooksFile(file.path, unsaved, file.format) } : file);
  }
  return files.every((file, index) => file === group.files[index]) ? group : { ...group, files };
}

function unsavedContent(file: string): FileContent | undefined {
  const text = vscode.workspace.textDocuments
    .find(({ isDirty, uri }) => isDirty && uri.toString() === uriOf(file).toString())
    ?.getText();
  if (text === undefined || text.length > MAX_FILE_BYTES) return undefined;
  return { kind: 'read', bytes: Buffer.from(text) };
}

function diagnosticOf(
  { severity, message, span = { offset: 0, length: 0 } }: Problem,
  { document }: Pick<HooksFile, 'document'>,
): vscode.Diagnostic {
  const positionAt = (offset: number): vscode.Position => {
    const { line, character } = document.positionAt(offset);
    return new vscode.Position(line, character);
  };
  const range = new vscode.Range(positionAt(span.offset), positionAt(span.offset + span.length));
  const level = severity === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  return Object.assign(new vscode.Diagnostic(range, visibleLine(redactOutput(message)), level), {
    source: 'Hookline',
  });
}
