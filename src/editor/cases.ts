import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Decision, HookEvent } from '../api';
import { messageOf } from '../base/errors';
import { FileCache } from '../base/fileCache';
import { readIfPresent, writeAtomically } from '../base/files';
import { hash } from '../base/hash';
import { isInside, toPosix } from '../base/paths';
import { shortLine, visibleLine, visibleText } from '../base/text';
import { CASE_OPTIONS, runCase } from '../engine/verdict';
import { withSameMark } from '../history/ownFiles';
import { type Case, CASES_FILE, readCases, withCase } from '../hooks/cases';
import { toolOf } from '../hooks/events';
import { textOf } from '../hooks/formats/hooksFile';
import { MAX_FILE_BYTES } from '../hooks/limits';
import { msSince } from '../process/runner';
import { textField } from '../relay/translation';
import { signalOf } from './cancellation';
import { uriOf } from './hookFiles';
import { attempt, inform, RESTRICTED } from './messages';
import { labelText } from './picker';
import type { Services } from './services';

const LOOK_EVERY_MS = 1000;

/** Lists each folder's cases in the Testing view, which appears only once there is a file of them. */
export function showCases({ catalog, engine }: Services): vscode.Disposable {
  const files = new FileCache(MAX_FILE_BYTES, (content, file): Case[] | Error => {
    try {
      return readCases(file, content);
    } catch (error) {
      return new Error(messageOf(error));
    }
  });
  const shown = new Map<string, Case[] | Error>();
  const cases = new WeakMap<vscode.TestItem, Case>();
  let controller: vscode.TestController | undefined;

  function refresh(): void {
    const found = catalog.folders.flatMap((folder) => {
      const content = files.get(path.join(folder, CASES_FILE));
      return content ? [[folder, content] as const] : [];
    });
    if (found.length === shown.size && found.every(([folder, content]) => shown.get(folder) === content))
      return;
    shown.clear();
    for (const [folder, content] of found) shown.set(folder, content);
    const tests = (controller ??= startController());
    tests.items.replace(found.map(([folder, content]) => itemFor(tests, folder, content)));
  }

  function startController(): vscode.TestController {
    const tests = vscode.tests.createTestController('hookline', 'Hookline');
    tests.refreshHandler = refresh;
    tests.createRunProfile(
      'Run',
      vscode.TestRunProfileKind.Run,
      (request, token) => runTests(tests, request, token),
      true,
    );
    return tests;
  }

  function itemFor(tests: vscode.TestController, folder: string, content: Case[] | Error): vscode.TestItem {
    const uri = uriOf(path.join(folder, CASES_FILE));
    const parent = tests.createTestItem(folder, labelText(`Hooks of ${path.basename(folder)}`), uri);
    if (content instanceof Error) parent.error = visibleLine(content.message);
    for (const one of content instanceof Error ? [] : content) {
      // A case keeps its id, and so its last result, when others are added above it.
      let id = hash(one.name);
      while (parent.children.get(id)) id += '+';
      const item = tests.createTestItem(id, labelText(one.name), uri);
      item.range = new vscode.Range(one.lines[0], 0, one.lines[1], 0);
      cases.set(item, one);
      parent.children.add(item);
    }
    return parent;
  }

  async function runTests(
    tests: vscode.TestController,
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ): Promise<void> {
    // VS Code has just saved the file, so the request may name items that are out of date.
    refresh();
    const isAmong = (items: readonly vscode.TestItem[], item: vscode.TestItem): boolean =>
      items.some(({ id, parent }) =>
        parent ? parent.id === item.parent?.id && id === item.id : id === (item.parent ?? item).id,
      );
    const chosen = [...tests.items]
      .flatMap(([, parent]) => (parent.error ? [parent] : [...parent.children].map(([, item]) => item)))
      .filter(
        (item) =>
          (!request.include || isAmong(request.include, item)) && !isAmong(request.exclude ?? [], item),
      );
    const run = tests.createTestRun(request);
    const signal = signalOf(token);
    for (const item of chosen) run.enqueued(item);
    try {
      for (const item of chosen) if (!signal.aborted) await runTest(run, item, signal);
    } finally {
      run.end();
    }
  }

  async function runTest(run: vscode.TestRun, item: vscode.TestItem, signal: AbortSignal): Promise<void> {
    const one = cases.get(item);
    if (!one || !vscode.workspace.isTrusted)
      return run.errored(item, new vscode.TestMessage(one ? RESTRICTED : (item.error ?? '')));
    run.started(item);
    const startedAt = performance.now();
    const session = engine.session({ ...CASE_OPTIONS, folder: item.parent?.id });
    const verdict = await runCase(one, session, signal).finally(() => session.files.remove());
    if (signal.aborted) return run.skipped(item);
    const text = visibleText(verdict.messages.join('\n'));
    if (text) run.appendOutput(`${text.replaceAll('\n', '\r\n')}\r\n`, undefined, item);
    if (verdict.passed) return run.passed(item, msSince(startedAt));

    const sides = (decision: string, reason?: string): string =>
      visibleText(reason ? `${decision}\n${reason}` : decision);
    const message = vscode.TestMessage.diff(
      text,
      sides(one.expect, one.reason),
      sides(verdict.got, verdict.reason),
    );
    if (item.uri && item.range) message.location = new vscode.Location(item.uri, item.range.start);
    run.failed(item, message, msSince(startedAt));
  }

  const timer = setInterval(refresh, LOOK_EVERY_MS);
  return vscode.Disposable.from(
    { dispose: () => (clearInterval(timer), controller?.dispose()) },
    catalog.changed.on(refresh),
  );
}

/** Adds a case to the folder's file, under a name that the user gives. */
export async function saveCase(
  { ownFiles }: Services,
  folder: string,
  event: HookEvent,
  expect: Decision,
): Promise<void> {
  // So that the case also holds in another clone.
  const portable = JSON.parse(JSON.stringify(event), (name, value: unknown) =>
    name === 'tool_use_id'
      ? undefined
      : /path$/.test(name) && typeof value === 'string' && path.isAbsolute(value) && isInside(folder, value)
        ? toPosix(path.relative(folder, value)) || '.'
        : value,
  ) as HookEvent;
  const input = toolOf(portable)?.tool_input;
  const about = textField(input?.command ?? input?.file_path) || event.hook_event_name;
  const name = await vscode.window.showInputBox({
    title: `Save as a case that expects "${expect}"`,
    prompt: 'Its name',
    value: shortLine(about),
  });
  if (!name) return;
  const file = path.join(folder, CASES_FILE);
  const saved = await attempt(async () => {
    const target = ownFiles.targetOf({ path: file, folder });
    const before = await readIfPresent(target);
    const text = withCase(file, before ? textOf({ kind: 'read', bytes: before }) : '', {
      name,
      event: portable,
      expect,
    });
    await mkdir(path.dirname(target), { recursive: true });
    await writeAtomically(target, withSameMark(before, text));
  });
  if (saved) inform(`Saved the case in ${CASES_FILE}. It is in the Testing view.`);
}
