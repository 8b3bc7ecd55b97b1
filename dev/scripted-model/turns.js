// How tests and the model talk: one file a turn, with its prompt, its replies and the requests so far.
const { readdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const path = require('node:path');

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** Atomic, since the other side may be reading. */
function save(file, turn) {
  writeFileSync(`${file}.tmp`, JSON.stringify(turn));
  renameSync(`${file}.tmp`, file);
}

function turnFiles(dir) {
  const count = readdirSync(dir).filter((name) => name.endsWith('.json')).length;
  return Array.from({ length: count }, (_, index) => path.join(dir, `${index}.json`));
}

/** Supplies the replies to a prompt. Returns a function that gives the requests made for it. */
exports.scriptTurn = (dir, prompt, replies) => {
  const file = path.join(dir, `${turnFiles(dir).length}.json`);
  save(file, { prompt, replies, requests: [] });
  return () => read(file).requests;
};

/** Logs a request and gives its reply, or undefined when the turn is to play the demo. */
exports.scriptedReply = (dir, request) => {
  const newestFirst = turnFiles(dir)
    .map((file) => ({ file, turn: read(file) }))
    .reverse();
  // Going by the prompt lets turns in two windows overlap.
  const isAsked = ({ turn }) => request.messages.some(({ text }) => text.includes(turn.prompt));
  const { file, turn } = newestFirst.find(isAsked) ?? newestFirst[0] ?? {};
  if (!turn) return undefined;

  save(file, { ...turn, requests: [...turn.requests, request] });
  if (turn.replies === 'demo') return undefined;
  const reply = turn.replies[turn.requests.length] ?? 'done';
  return typeof reply === 'string' ? { text: reply } : reply;
};
