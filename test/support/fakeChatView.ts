// VS Code's side of a chat, as far as the participant sees it. The participant itself is the real one.
import Module from 'node:module';
import path from 'node:path';
import { Signal } from '../../src/base/signal';
import { ROOT } from './scratch';

const holding = (...fields: string[]) =>
  class {
    [field: string]: unknown;
    constructor(...values) {
      fields.forEach((field, index) => (this[field] = values[index]));
    }
  };

class CancellationTokenSource {
  private readonly cancelled = new Signal();
  token = { onCancellationRequested: (listener) => this.cancelled.on(listener) };
  cancel = () => this.cancelled.emit();
  dispose() {}
}

export const vscode = {
  CancellationTokenSource,
  Uri: holding(),
  MarkdownString: holding('value'),
  ChatRequestTurn: holding('prompt', 'command', 'toolReferences'),
  ChatResponseTurn: holding('response', 'result'),
  ChatResponseMarkdownPart: holding('value'),
  LanguageModelTextPart: holding('value'),
  LanguageModelToolCallPart: holding('callId', 'name', 'input'),
  LanguageModelToolResultPart: holding('callId', 'content'),
  LanguageModelError: class extends Error {},
  LanguageModelChatMessage: {
    User: (content) => ({ role: 'user', content }),
    Assistant: (content) => ({ role: 'assistant', content }),
  },
  workspace: { isTrusted: true, textDocuments: [], getConfiguration: () => new Map() },
  window: { tabGroups: { all: [] } },
  lm: { tools: [], invokeTool: async () => ({ content: [] }) },
};

function loadParticipant() {
  const loader = Module as unknown as { _load(...args: unknown[]): unknown };
  const load = loader._load;
  loader._load = (name, ...rest) => (name === 'vscode' ? vscode : load(name, ...rest));
  try {
    return Module.createRequire(__filename)('../../src/editor/chat/participant');
  } finally {
    loader._load = load;
  }
}

/** The participant of a newly loaded window. The user refuses every question. */
export function participantIn(world) {
  const { engine, store, folder, home } = world;
  const changed = new Signal();
  const catalog = { folders: [folder], activeFolder: folder, chats: new Set(), changed, review() {} };
  return loadParticipant().chatHandler({
    ...{ engine, store, catalog },
    context: {
      asAbsolutePath: (file) => path.join(ROOT, file),
      globalStorageUri: { fsPath: `${home}/global` },
    },
    buttons: { offer: () => ({ buttons: [], answer: Promise.resolve('Refuse') }) },
  });
}

let views = 0;

/** One chat on screen. */
export class FakeChatView {
  private readonly id = `view ${views++}`;

  constructor(
    public turns: { prompt: string; command?: string; parts: { value: string }[]; result: object }[] = [],
  ) {}

  /** `reply` yields the model's parts. With `cutAt`, the response is cut short once it shows that text. */
  async send(participant, typed: string, reply, { cutAt = undefined, modelId = 'one' } = {}) {
    const [, command, prompt] = /^(?:\/(\w+) ?)?(.*)$/.exec(typed);
    const toolReferences = vscode.lm.tools;
    const history = this.turns.flatMap((turn) => [
      new vscode.ChatRequestTurn(turn.prompt, turn.command, []),
      new vscode.ChatResponseTurn(
        turn.parts.map((part) => new vscode.ChatResponseMarkdownPart(part)),
        turn.result,
      ),
    ]);
    const turn = { prompt, command, parts: [], result: {} };
    this.turns.push(turn);
    const source = new CancellationTokenSource();
    let isCut = false;
    const markdown = (part) => {
      if (isCut) return;
      turn.parts.push(typeof part === 'string' ? { value: part } : part);
      isCut = cutAt !== undefined && turn.parts.at(-1).value.includes(cutAt);
      if (isCut) source.cancel();
    };
    const requests = [];
    const sendRequest = async (messages) => ({ stream: reply(requests.push(messages.slice(1))) });
    const model = { id: modelId, name: 'Model', maxInputTokens: 100_000, sendRequest };
    const toolInvocationToken = { sessionId: this.id };
    const request = { prompt, command, model, references: [], toolReferences, toolInvocationToken };
    const result = await participant(request, { history }, { markdown, progress() {} }, source.token);
    if (!isCut) turn.result = result;
    const shown = turn.parts.map(({ value }) => value.replaceAll('\\', '')).join('');
    return { shown, requests };
  }
}
