import type { Page } from 'playwright-core';
import { scriptTurn } from '../../../dev/scripted-model/turns.js';
import { eventually } from '../../support/scratch';
import { exactly, type Text, textOf, TIMEOUT_MS, Workbench } from './workbench';

interface ToolCall {
  name: string;
  input: object;
}

/** One answer of the model. `hang` keeps it open until the chat is cancelled; `error` makes it fail after its parts. */
export type Reply =
  string | { text?: string; calls?: ToolCall[]; hang?: boolean; error?: string; errorName?: string };

/** After the last reply the model says "done". `demo` plays what `npm start` shows. */
export type Replies = Reply[] | 'demo';

export interface ModelRequest {
  messages: {
    role: 'user' | 'assistant';
    text: string;
    calls: (ToolCall & { id: string })[];
    results: { id: string; text: string }[];
  }[];
  tools: { name: string; description: string; inputSchema?: object }[];
}

export function toolCall(name: string, input: object): Reply {
  return { calls: [{ name, input }] };
}

/** Runs in the page. A run of buttons or a paragraph of links is one question, placed by its first link. */
function questionPlaces(links: Element[]) {
  return links.map((link) => {
    let start = link.closest('.chat-command-button, p') ?? link;
    while (start.previousElementSibling?.matches('.chat-command-button'))
      start = start.previousElementSibling;
    return [...link.closest('.interactive-response').querySelectorAll('a')].findIndex((a) =>
      start.contains(a),
    );
  });
}

/** A window of the editor, with its Chat view. */
export class EditorWindow extends Workbench {
  /** What reached the model since this window's last prompt. */
  modelRequests: () => ModelRequest[] = () => [];
  private answeredUpTo = -1;

  constructor(
    page: Page,
    private readonly turnsDir: string,
  ) {
    super(page);
  }

  private get chatView() {
    return this.page.locator('.interactive-session:visible');
  }

  /** The newest response. */
  get response() {
    return this.chatView.locator('.interactive-response.chat-most-recent-response');
  }

  async openChat() {
    await this.command('Chat: Focus on Chat View');
    await this.chatView.waitFor();
  }

  /** Sends a prompt and returns once the response has begun. It goes to @hookline unless it names another. */
  async send(prompt: string, replies: Replies = []) {
    this.modelRequests = scriptTurn(this.turnsDir, prompt.replace(/^(@\S+\s*)?(\/\S+\s*)?/, ''), replies);
    if (!(await this.chatView.isVisible())) await this.openChat();
    const previous = await this.responseId();
    this.answeredUpTo = -1;

    await this.clearInput();
    // A space closes the suggestions for a name or command, which would take the Enter key.
    const end = /(^|\s)[@/#]\S*$/.test(prompt) ? ' ' : '';
    await this.page.keyboard.insertText(`${prompt.startsWith('@') ? '' : '@hookline '}${prompt}${end}`);
    await this.chatView.locator('.chat-execute-toolbar [class*=codicon-arrow-up]:not(.disabled)').waitFor();
    await this.page.keyboard.press('Enter');

    const hasBegun = async () => ![previous, undefined].includes(await this.responseId());
    await eventually(hasBegun, `a response to "${prompt}"`, TIMEOUT_MS);
  }

  /** Replaces an earlier prompt, which removes the turns from there on, and waits for the new response. */
  async editPrompt(old: string, prompt: string) {
    this.modelRequests = scriptTurn(this.turnsDir, prompt, []);
    await this.chatView.locator('.interactive-request .rendered-markdown', { hasText: old }).click();
    await this.chatView.locator('.interactive-request .monaco-editor').waitFor();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.insertText(`@hookline ${prompt}`);
    await this.page.keyboard.press('Enter');
    return this.answeredAgain();
  }

  async retry() {
    this.modelRequests = scriptTurn(this.turnsDir, '', []);
    await this.response.getByRole('button', { name: /^Retry/ }).click();
    return this.answeredAgain();
  }

  /** Copies the turns before the newest prompt into a new chat, and shows that. */
  async fork() {
    const request = this.chatView.locator('.interactive-request').last();
    await request.hover();
    await request.locator('[aria-label^="Fork"]').first().click();
    await this.page
      .getByText(/^Forked: /)
      .first()
      .waitFor();
  }

  private async answeredAgain() {
    await eventually(() => this.modelRequests().length > 0, 'a request to the model', TIMEOUT_MS);
    await this.responseShows('model request');
    return this.turnEnded();
  }

  private async clearInput() {
    const input = this.chatView.locator('.interactive-input-part .monaco-editor').last();
    await input.locator('.native-edit-context, textarea.inputarea').focus();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('Backspace');
  }

  /** Rows are reused as the list scrolls, so a response is known by its place in the list. */
  private responseId() {
    return this.response.evaluateAll(
      (rows) => rows.at(-1)?.closest<HTMLElement>('.monaco-list-row')?.dataset.index,
    );
  }

  /** Waits until the response is complete and drawn, and gives its text. */
  async turnEnded({ unfold = true } = {}) {
    await this.response.and(this.page.locator(':not(.chat-response-loading)')).waitFor();
    return unfold ? this.lastResponse() : this.visibleResponse();
  }

  async chat(prompt: string, replies: Replies = []) {
    await this.send(prompt, replies);
    return this.turnEnded();
  }

  /** The text of the newest response, as far as it has come, with its steps unfolded and nothing said twice. */
  async lastResponse() {
    await this.response
      .locator('details.completed-response-disclosure')
      .evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute('open', '')));
    const text = await this.visibleResponse();
    return text.replace(/^Completed \d+ steps?.*\s*|\s*From the steps above:[^]*/g, '');
  }

  /** What a user sees of it without a click. */
  visibleResponse() {
    return textOf(this.response.locator('> .value'));
  }

  /** Waits until a step is said to be cancelled: in the response, or by a newer editor in a notification. */
  async showsCancelled(step: string) {
    const text = `${step} · cancelled`;
    const isShown = async () =>
      (await this.lastResponse()).includes(text) ||
      (await this.notifications(text.replaceAll('](', '] (')).count()) > 0;
    await eventually(isShown, text, TIMEOUT_MS);
  }

  /** Waits until the newest response holds the text, and gives all of it. */
  responseShows(text: Text) {
    const shown = async () => {
      const all = await this.lastResponse();
      return (typeof text === 'string' ? all.includes(text) : text.test(all)) && all;
    };
    return eventually(shown, `${text} in the chat`, TIMEOUT_MS);
  }

  /**
   * Answers a question in the newest response. Answered questions keep their buttons, so each call waits
   * for a later question than the last call did. For a click that answers nothing, use `chatButtons`.
   */
  async clickInChat(label: Text) {
    const buttons = this.chatButtons(label);
    const newQuestion = async () => {
      const places = await buttons.evaluateAll(questionPlaces);
      return places.at(-1) > this.answeredUpTo && places;
    };
    const places = await eventually(newQuestion, `a new "${label}" button in the chat`, TIMEOUT_MS);
    await buttons.nth(places.length - 1).click();
    this.answeredUpTo = places.at(-1);
  }

  /** The buttons and links of that label in the newest response. */
  chatButtons(label: Text) {
    return this.response.locator('> .value').locator('a', { hasText: exactly(label) });
  }

  async cancelChat({ unfold = true } = {}) {
    // Cancel only shows while the input is empty, and a sticky participant leaves its name there.
    await this.clearInput();
    await this.chatView
      .locator('.chat-execute-toolbar')
      .getByRole('button', { name: /^Cancel/ })
      .click();
    await this.turnEnded({ unfold });
  }

  async newChat() {
    await this.page
      .getByRole('button', { name: /^New Chat\b/ })
      .first()
      .click();
    await this.response.waitFor({ state: 'hidden' });
  }
}
