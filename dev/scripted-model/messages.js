const vscode = require('vscode');

const only = (type, parts) => parts.filter((part) => part instanceof type);

const textOf = (parts) =>
  only(vscode.LanguageModelTextPart, parts)
    .map((part) => part.value)
    .join('\n');

/** A chat message as plain data: its text, the tool calls it makes and the tool results it carries. */
exports.plainMessage = ({ role, content }) => ({
  role: role === vscode.LanguageModelChatMessageRole.Assistant ? 'assistant' : 'user',
  text: textOf(content),
  calls: only(vscode.LanguageModelToolCallPart, content).map(({ callId, name, input }) => ({
    id: callId,
    name,
    input,
  })),
  results: only(vscode.LanguageModelToolResultPart, content).map((result) => ({
    id: result.callId,
    text: textOf(result.content),
  })),
});
