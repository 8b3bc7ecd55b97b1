import { getNodeValue } from 'jsonc-parser';
import * as vscode from 'vscode';
import type { HookEvent } from '../../api';
import { messageOf } from '../../base/errors';
import { cut, visibleText } from '../../base/text';
import { sampleEventFor } from '../../engine/sample';
import { type Trial, tryHook } from '../../engine/trial';
import { entryOf } from '../../hooks/describe';
import { parseEvent } from '../../hooks/events';
import { Document } from '../../hooks/formats/document';
import { jsonTree } from '../../hooks/formats/jsonTree';
import { redactOutput } from '../../hooks/redact';
import type { PlacedHook } from '../../hooks/sources/group';
import { limitedTo } from '../../status/workspace';
import type { Hold } from '../../trust/gate';
import type { TestResult, ToPanel } from '../../webview/protocol';
import { saveCase } from '../cases';
import { RESTRICTED } from '../messages';
import type { Services } from '../services';

const MAX_SHOWN_CHARS = 10_000;
/** A dialog cannot show a longer command whole. */
const MAX_APPROVABLE_CHARS = 3000;

/** The panel's Test button. */
export class Tests implements vscode.Disposable {
  private readonly tried = new Map<string, () => Promise<void>>();
  private readonly running = new Map<string, AbortController>();

  constructor(
    private readonly services: Services,
    private readonly post: (message: ToPanel) => void,
  ) {}

  offerSample(hookId: string): void {
    const placed = this.services.catalog.hook(hookId);
    if (!placed) return;
    const { home } = this.services.engine.places;
    const sample = sampleEventFor(placed.hook, { cwd: this.folderFor(placed) ?? home, home });
    this.post({ type: 'sample', hookId, sample: redactOutput(JSON.stringify(sample, null, 2)) });
  }

  async run(hookId: string, eventText: string): Promise<void> {
    this.cancel(hookId);
    const controller = new AbortController();
    this.running.set(hookId, controller);
    const result = await this.attempt(hookId, eventText, controller.signal).catch(
      (error: unknown): TestResult => ({ verdicts: [shown(messageOf(error))], streams: [] }),
    );
    if (this.running.get(hookId) !== controller) return;
    this.running.delete(hookId);
    this.post({ type: 'tested', hookId, result });
  }

  /** Saves the sample of the hook's last test, with the decision that it got. */
  async save(hookId: string): Promise<void> {
    await this.tried.get(hookId)?.();
  }

  cancel(hookId: string): void {
    this.running.get(hookId)?.abort();
  }

  dispose(): void {
    for (const hookId of this.running.keys()) this.cancel(hookId);
  }

  private async attempt(hookId: string, eventText: string, signal: AbortSignal): Promise<TestResult> {
    const placed = this.services.catalog.hook(hookId);
    if (!placed) throw new Error('This hook is no longer there.');
    if (!vscode.workspace.isTrusted) throw new Error(RESTRICTED);
    const options = {
      folder: this.folderFor(placed),
      signal,
      approve: (hold: Hold) => approveOnce(placed, hold),
    };
    const event = eventIn(eventText);
    const trial = await tryHook(this.services.engine, placed, event, options);
    const { folder } = options;
    if (folder !== undefined)
      this.tried.set(hookId, () => saveCase(this.services, folder, event, trial.run?.decision ?? 'proceed'));
    return { ...resultOf(trial, placed), savable: folder !== undefined };
  }

  private folderFor({ group }: PlacedHook): string | undefined {
    const { activeFolder } = this.services.catalog;
    const folders = limitedTo(group);
    if (!folders) return activeFolder;
    return folders.find((folder) => folder === activeFolder) ?? folders[0];
  }
}

function eventIn(text: string): HookEvent {
  try {
    const root = jsonTree(new Document('', text));
    if (!root) throw new Error('The sample is empty.');
    return parseEvent(JSON.parse(JSON.stringify(getNodeValue(root))));
  } catch (error) {
    throw new Error(messageOf(error).replace(/^The file/, 'The sample'), { cause: error });
  }
}

async function approveOnce({ hook }: PlacedHook, hold: Hold): Promise<boolean> {
  const entry = entryOf(hook);
  if (entry.length > MAX_APPROVABLE_CHARS)
    throw new Error('This command is too long to approve here. Trust it and switch it on first.');
  const state = hold === 'switch' || hold === 'disabled' ? 'is switched off' : 'is not trusted as it is now';
  const detail = `${entry}\n\nIt runs on this computer with your permissions. Nothing is trusted afterwards.`;
  return (
    (await vscode.window.showWarningMessage(
      `This hook ${state}. Run it once?`,
      { modal: true, detail },
      'Run once',
    )) !== undefined
  );
}

function resultOf({ match, run }: Trial, { hook }: PlacedHook): TestResult {
  if (!run) {
    const verdict =
      match === 'matcher' ? 'The matcher does not apply' : 'The matcher applies, but "if" does not';
    return { verdicts: [`${verdict}, so the hook would not run.`], streams: [] };
  }
  const { stdin, result, effects } = run;
  const streams: [string, string][] = [
    ['stdin', stdin],
    ['stdout', result.stdout],
    ['stderr', result.stderr],
  ];
  const ending = result.exitCode === null ? 'no exit code' : `exit ${result.exitCode}`;
  return {
    verdicts: [
      `${hook.condition ? 'The matcher and "if" apply' : 'The matcher applies'}: ${ending} after ${result.ms} ms.`,
      ...effects.map(shown),
    ],
    streams: streams.map(([name, text]) => [name, shown(text.trimEnd())]),
  };
}

function shown(text: string): string {
  return cut(visibleText(redactOutput(text.slice(0, MAX_SHOWN_CHARS * 2))), MAX_SHOWN_CHARS);
}
