import type { Page } from 'playwright-core';
import { scriptTurn } from '../../../dev/scripted-model/turns.js';
import { eventually } from '../../support/scratch';
import { exactly, type Text, textOf, TIMEOUT_MS, Workbench } from './workbench';

interface ToolCall {
  name: string;
  input: object;
}

/** One answer of the model. `hang` keeps it open until the chat is cancelled; `error` makes it fail. */
export type Reply = string | { text?: string; calls?: ToolCall[]; hang?: boolean; error?: string };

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

/** A window of the editor, with its Chat view. */
export class EditorWindow extends Workbench {
  /** What reached the model since this window's last prompt. */
  modelRequests: () => ModelRequest[] = () => [];
  private readonly clicks = new Map<string, number>();

  constructor(
    page: Page,
    private readonly turnsDir: string,
    profile,
  ) {
    super(page, profile);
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

    const input = this.chatView.locator('.interactive-input-part .monaco-editor').last();
    await input.locator('.native-edit-context, textarea.inputarea').focus();
    await this.page.keyboard.press('ControlOrMeta+A');
    // The last space closes the list of suggestions, which would take the Enter key.
    await this.page.keyboard.insertText(`${prompt.startsWith('@') ? '' : '@hookline '}${prompt} `);
    await this.chatView.locator('.chat-execute-toolbar .codicon-arrow-up:not(.disabled)').waitFor();
    await this.page.keyboard.press('Enter');

    const hasBegun = async () => ![previous, undefined].includes(await this.responseId());
    await eventually(hasBegun, `a response to "${prompt}"`, TIMEOUT_MS);
  }

  /** Rows are reused as the list scrolls, so a response is known by its place in the list. */
  private responseId() {
    return this.response.evaluateAll(
      (rows) => rows.at(-1)?.closest<HTMLElement>('.monaco-list-row')?.dataset.index,
    );
  }

  /** Waits until the response is complete and drawn, and gives its text. */
  async turnEnded() {
    await this.response.and(this.page.locator(':not(.chat-response-loading)')).waitFor();
    return this.lastResponse();
  }

  async chat(prompt: string, replies: Replies = []) {
    await this.send(prompt, replies);
    return this.turnEnded();
  }

  /** The text of the newest response, as far as it has come. */
  lastResponse() {
    return textOf(this.response.locator('> .value'));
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
   * Clicks the first button or link of that label in the newest response that has not been clicked yet.
   * Answered questions keep their buttons, so a second call waits for the next question.
   */
  async clickInChat(label: Text) {
    const key = `${await this.responseId()} ${label}`;
    const clicks = this.clicks.get(key) ?? 0;
    await this.chatButtons(label).nth(clicks).click();
    this.clicks.set(key, clicks + 1);
  }

  /** The buttons and links of that label in the newest response. */
  chatButtons(label: Text) {
    return this.response.locator('> .value').locator('a', { hasText: exactly(label) });
  }

  async cancelChat() {
    await this.chatView
      .locator('.chat-execute-toolbar')
      .getByRole('button', { name: /^Cancel/ })
      .click();
    await this.turnEnded();
  }

  async newChat() {
    await this.command('Chat: New Chat');
    await this.response.waitFor({ state: 'hidden' });
    this.clicks.clear();
  }
}
