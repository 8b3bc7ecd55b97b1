// What real providers reject a request for.
const vscode = require('vscode');
const { plainMessage } = require('./messages');

// Older versions of VS Code lack these.
const { LanguageModelThinkingPart: Thinking, LanguageModelDataPart: Data } = vscode;
const signs = Boolean(Thinking && Data);

/** A reply with tool calls starts with signed thinking and ends with data. Both must come back in place. */
exports.signedParts = (text, calls) => {
  if (!signs || calls.length === 0) return [...text, ...calls];
  const signature = calls[0].callId;
  return [
    new Thinking('Let me see.', 'thought', { signature }),
    ...text,
    ...calls,
    Data.text('state', 'state'),
  ];
};

exports.checkRequest = (messages) => {
  const plain = messages.map(plainMessage);
  const ids = (items = []) => items.map(({ id }) => id).join();
  if (plain.at(-1).role !== 'user') throw new Error('The last message must be from the user.');
  for (const [index, { text, calls, results }] of plain.entries()) {
    if (!text.trim() && calls.length + results.length === 0) throw new Error('A message is empty.');
    if (ids(calls) !== ids(plain[index + 1]?.results)) throw new Error('Each call needs its result next.');
    const { content } = messages[index];
    const isSigned = () => content[0].metadata?.signature && content.at(-1) instanceof Data;
    if (signs && calls.length > 0 && !isSigned()) throw new Error('Thinking and data parts must come back.');
  }
};
