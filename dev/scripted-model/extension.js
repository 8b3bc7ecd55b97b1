const { randomUUID } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');
const { demoReply } = require('./demo');
const { plainMessage } = require('./messages');
const { checkRequest, signedParts } = require('./strict');
const { scriptedReply } = require('./turns');

const MODEL = {
  id: 'scripted',
  name: 'Scripted model (not an AI)',
  family: 'scripted',
  version: '1',
  maxInputTokens: 200_000,
  maxOutputTokens: 8_000,
  capabilities: { toolCalling: true },
  isDefault: true,
  isUserSelectable: true,
};

const OPEN_CHAT = {
  title: 'Open Chat',
  command: 'workbench.action.chat.open',
  arguments: [{ query: '@hookline add a French greeting', isPartialQuery: true }],
};

const turnsDir = process.env.SCRIPTED_MODEL_DIR;

async function respond(_model, messages, options, progress, token) {
  checkRequest(messages);
  const request = { messages: messages.map(plainMessage), tools: options.tools ?? [] };
  const reply = (turnsDir && scriptedReply(turnsDir, request)) || demoReply(request.messages);

  const calls = (reply.calls ?? []).map(
    ({ id = randomUUID(), name, input }) => new vscode.LanguageModelToolCallPart(id, name, input),
  );
  const text = reply.text ? [new vscode.LanguageModelTextPart(reply.text)] : [];
  for (const part of signedParts(text, calls)) progress.report(part);
  if (reply.hang) await new Promise((resolve) => token.onCancellationRequested(resolve));
  if (reply.error) {
    // Parts are sent in batches, and an error would overtake them.
    await sleep(200);
    throw Object.assign(new Error(reply.error), { name: reply.errorName ?? 'Error' });
  }
}

exports.activate = ({ subscriptions }) => {
  subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideLanguageModelChatInformation: () => [MODEL],
      provideLanguageModelChatResponse: respond,
      provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
    }),
  );
  // Not awaited: asking for the models waits for this very activation to end.
  void announce(subscriptions);
};

async function announce(subscriptions) {
  // Chat does not list a provider's models until someone has asked for them.
  await vscode.lm.selectChatModels({ vendor: 'scripted' });

  // Tests wait for this label: it shows that the model is ready.
  const label = vscode.window.createStatusBarItem('label', vscode.StatusBarAlignment.Right);
  Object.assign(label, { text: '$(beaker) Scripted model', command: OPEN_CHAT });
  label.show();
  subscriptions.push(label);

  if (!turnsDir) await vscode.commands.executeCommand(OPEN_CHAT.command, ...OPEN_CHAT.arguments);
}
