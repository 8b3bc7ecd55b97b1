const { writeFile } = require('node:fs/promises');
const vscode = require('vscode');

/** @typedef {import('../../src/api').HooklineApi} HooklineApi */

/**
 * @param {vscode.ChatRequest} request
 * @param {vscode.ChatContext} _context
 * @param {vscode.ChatResponseStream} stream
 * @param {vscode.CancellationToken} token
 */
async function saveNote(request, _context, stream, token) {
  /** @type {HooklineApi | undefined} */
  const hookline = await vscode.extensions.getExtension('hookline.hookline')?.activate();
  if (hookline?.version !== 1) throw new Error('This needs version 1 of the Hookline API.');
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (!folder) throw new Error('Open a folder first.');

  const cancel = new AbortController();
  token.onCancellationRequested(() => cancel.abort());
  /** What a hook says is not to be rendered as markdown. @param {string} text */
  const say = (text) => stream.markdown(new vscode.MarkdownString().appendText(text).appendMarkdown('\n\n'));

  const session = await hookline.startSession({
    agent: '@notes',
    folder,
    onNotice: ({ kind, text }) => say(`Hook ${kind}: ${text}`),
    onStatus: (message) => stream.progress(message),
  });
  try {
    const { status, halt } = await session.runTool(
      {
        name: 'Write',
        input: { file_path: 'NOTE.md', content: `${request.prompt}\n` },
        // A hook may have rewritten the input, so use what is passed in.
        run: (input) => writeFile(String(input.file_path), String(input.content)),
      },
      cancel.signal,
    );
    const reply = status === 'ran' ? 'Saved the note.' : `Not saved: ${status}.`;
    say(reply);
    if (halt !== undefined) return;
    // An agent with a model would go on here if the outcome is a block or has context.
    await session.fire({ hook_event_name: 'Stop', last_assistant_message: reply }, cancel.signal);
  } finally {
    await session.end();
  }
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(vscode.chat.createChatParticipant('example.notes', saveNote));
};
