import * as vscode from 'vscode';
import { MANAGE_HOOKS } from '../../agent/manage/tool';
import type { AgentUi, Answer, Question, Step } from '../../agent/ui';
import type { Notice } from '../../api';
import { count, cut } from '../../base/text';
import { addIfNew } from '../../base/values';
import type { HookQuestion } from '../../engine/session';
import { EDIT_TOOLS } from '../../hooks/match/call';
import { noticeLabel, noticeText, stepOf } from '../../status/notices';
import { inform, OWN_AGENT, showNotices } from '../messages';
import type { Buttons } from './buttons';
import { code, codeBlock, codeLines, plain, quote } from './markdown';

const OPEN_SETTINGS = 'hookline.openSettings';
const MAX_NOTICE_CHARS = 1500;
const MAX_QUESTION_CHARS = 50_000;
const STEP_ENDINGS = {
  failed: 'failed',
  blocked: 'blocked',
  refused: 'not run',
  cancelled: 'cancelled',
};

/** What the user must still see once the response has ended. */
interface Alert {
  markdown: string;
  buttons?: vscode.Command[];
  /** Tells its buttons from another alert's. */
  subject?: string;
  /** Stands in for it after a cancel. */
  notice?: Notice;
  /** Whether it has been dealt with since. */
  isSettled?: () => boolean;
}

/** One response in the chat. */
export class TurnView implements AgentUi {
  onModelText?: (text: string) => void;
  /** The line of the step that a cancellation overtook, which the stream no longer takes. */
  lateStep?: string;
  private quietRuns = 0;
  private requests = 0;
  private readonly alerts: Alert[] = [];
  /** How many of the alerts come before the last progress line or button. */
  private alertsInSteps = 0;
  /** What came after a cancel, when the response takes no more text. */
  private readonly lateNotices: Notice[] = [];
  /** How the latest change of each file ended. */
  private readonly edits = new Map<string, Step['end']>();
  /** Whether the user has turned down the current step, and so knows that it did not run. */
  private userRefused = false;
  private readonly mentioned = new Set<string>();

  constructor(
    private readonly stream: vscode.ChatResponseStream,
    private readonly buttons: Buttons,
    readonly signal: AbortSignal,
  ) {}

  text(markdown: string): void {
    this.stream.markdown(markdown);
    this.onModelText?.(markdown);
  }

  /** Hookline's own words. Being trusted for one harmless link also keeps them from merging into the model's markdown. */
  say(markdown: string): void {
    const part = new vscode.MarkdownString(`\n\n${markdown}\n\n`);
    part.isTrusted = { enabledCommands: [OPEN_SETTINGS] };
    this.stream.markdown(part);
  }

  alert(alert: Alert): void {
    this.alerts.push(alert);
    this.say(alert.markdown);
    this.showButtons(alert.buttons ?? []);
  }

  showButtons(buttons: vscode.Command[]): void {
    if (buttons.length > 0) this.alertsInSteps = this.alerts.length;
    for (const button of buttons) this.stream.button(button);
  }

  progress(text: string): void {
    this.alertsInSteps = this.alerts.length;
    // Progress lines are markdown too, with icons and links.
    this.stream.progress(plain(cut(text, 200)));
  }

  step({ tool, summary, end, reason }: Step): void {
    // A hook's reason is in its own notice.
    const why = end === 'failed' || end === 'refused' ? `: ${plain(reason)}` : '';
    const ending = end === 'ran' ? '' : ` · ${STEP_ENDINGS[end]}`;
    const line = `**${plain(tool)}** ${summary && code(summary)}${ending}${why}`;
    const isEdit = EDIT_TOOLS.includes(tool);
    if (isEdit) this.edits.set(summary, end);
    const isSurprise = end === 'failed' || (end === 'refused' && !this.userRefused);
    this.userRefused = false;
    if (this.signal.aborted) {
      this.lateStep = line;
      // Newer editors drop that too, and call the response completed.
      if (foldsSteps() !== undefined) inform(`${OWN_AGENT}: ${tool} ${summary}${ending}`);
    } else if (isSurprise && (isEdit || tool === MANAGE_HOOKS))
      this.alert({
        markdown: line,
        notice: { kind: 'warning', text: `${tool} ${summary}${ending}: ${reason}` },
        isSettled: () => this.edits.get(summary) === 'ran',
      });
    else this.say(line);
  }

  note(text: string): void {
    this.say(plain(text));
  }

  notice(notice: Notice): void {
    if (this.signal.aborted) this.lateNotices.push(notice);
    else if (notice.kind === 'reminder') this.say(quote(noticeMarkdown(notice)));
    // A question shows its reasons itself.
    else if (notice.kind !== 'ask') this.alert({ markdown: quote(noticeMarkdown(notice)), notice });
  }

  fullAccessEnded(why: string): void {
    this.alert({
      markdown: `**Full access has ended.** ${plain(why)} This chat is in Ask mode; ${code('/access')} changes that.`,
      notice: { kind: 'warning', text: `Full access has ended. ${why}` },
    });
  }

  isFirstMention(topic: string): boolean {
    return addIfNew(this.mentioned, topic);
  }

  countQuietRun(): void {
    this.quietRuns++;
  }

  countRequest(): void {
    this.requests++;
  }

  finish(): void {
    const { requests, quietRuns } = this;
    const totals = [
      requests > 0 && count(requests, 'model request'),
      quietRuns > 0 && `[${count(quietRuns, 'hook run')} with nothing to report](command:${OPEN_SETTINGS})`,
    ].filter(Boolean);
    if (totals.length > 0) this.say(totals.join(' · '));
    const folded = foldsSteps() ? this.foldedAlerts() : [];
    // A cancelled response takes no more text, and is folded all the same.
    if (this.signal.aborted)
      void showNotices([...folded.flatMap(({ notice }) => notice ?? []), ...this.lateNotices], OWN_AGENT);
    else if (folded.length > 0) this.repeat(folded);
  }

  /** Those that are still open, and are not in sight below the steps as well. */
  private foldedAlerts(): Alert[] {
    const seen = new Set(this.alerts.slice(this.alertsInSteps).map(({ markdown }) => markdown));
    return this.alerts
      .slice(0, this.alertsInSteps)
      .filter(({ markdown, isSettled }) => !isSettled?.() && addIfNew(seen, markdown));
  }

  private repeat(folded: Alert[]): void {
    // Text after a button would fold these too, so all the buttons come last.
    const cards = folded.filter(({ buttons }) => buttons?.length);
    this.say('*From the steps above:*');
    for (const { markdown } of [...folded.filter((alert) => !cards.includes(alert)), ...cards])
      this.say(markdown);
    for (const { buttons = [], subject } of cards)
      this.showButtons(
        buttons.map((one) => (cards.length > 1 ? { ...one, title: `${one.title}: ${subject}` } : one)),
      );
  }

  async ask({ title, detail, code: shown, always }: Question, signal: AbortSignal): Promise<Answer> {
    const body =
      shown?.language === 'bash'
        ? codeLines(shown.text.split('\n'))
        : shown && codeBlock(shown.text, shown.language);
    this.say([`**${plain(title)}** ${plain(detail)}`, body ?? ''].join('\n\n'));
    const label = await this.choose(['Allow', ...(always ? [always] : []), 'Refuse'], signal);
    if (label === 'Allow') return 'once';
    return label !== undefined && label === always ? 'always' : 'refuse';
  }

  async askForHook({ event, notices, diff }: HookQuestion, signal = this.signal): Promise<boolean> {
    const { title, lines } = stepOf(event, diff);
    const whole = diff || lines.join('\n');
    const rest = whole.length - MAX_QUESTION_CHARS;
    for (const notice of notices) this.say(quote(noticeMarkdown(notice)));
    const shown = whole.slice(0, MAX_QUESTION_CHARS);
    const body = diff ? `${codeLines(lines)}\n\n${codeBlock(shown, 'diff')}` : codeLines(shown.split('\n'));
    this.say(`**${plain(title)}**\n\n${body}`);
    if (rest > 0) this.say(`**Not shown: ${count(rest, 'more character')}.**`);
    return (await this.choose(['Allow', 'Refuse'], signal)) === 'Allow';
  }

  /** The buttons stay in the chat, so the answer is written under them. */
  async choose(labels: string[], signal = this.signal): Promise<string | undefined> {
    const { buttons, answer } = this.buttons.offer(labels, signal);
    this.showButtons(buttons);
    const label = await answer;
    this.userRefused = label === 'Refuse';
    if (label !== undefined) this.say(`*You chose: ${plain(label)}*`);
    return label;
  }
}

/** Newer editors fold all of a finished response up to its last progress line or button. Undefined in older ones. */
function foldsSteps(): boolean | undefined {
  return vscode.workspace.getConfiguration('chat.agent').get<boolean>('collapseCompletedResponses');
}

function noticeMarkdown(notice: Notice): string {
  const { kind, hook } = notice;
  const text = noticeText(notice, MAX_NOTICE_CHARS);
  const link = kind === 'withheld' ? ` [Open Hooks Settings](command:${OPEN_SETTINGS})` : '';
  const head = `**${noticeLabel(notice)}:** ${kind === 'rewrite' ? code(text) : plain(text)}${link}`;
  if (!hook) return head;
  return `${head}\n\n${hook.event} hook ${code(cut(hook.command, 160))}${hook.if ? ` if ${code(hook.if)}` : ''}`;
}
