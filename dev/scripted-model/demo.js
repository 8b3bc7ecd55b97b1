// The demo that any prompt gets. It is written for examples/demo-project.
const { randomUUID } = require('node:crypto');

const file_path = 'greetings.json';

/** Each step makes one tool call, and names what follows from that call's result. */
const STEPS = {
  secret: {
    text: 'I am a scripted model: I play this demo whatever you ask. First I will try to write `.env`.',
    call: { name: 'Write', input: { file_path: '.env', content: 'TRANSLATION_KEY=demo\n' } },
    next: (result) =>
      play('look', /off limits/.test(result) ? 'The guard stopped me.' : 'The guard did not step in.'),
  },
  look: {
    text: 'On to the greetings.',
    call: { name: 'Read', input: { file_path } },
    next: () => play('write'),
  },
  write: {
    text: 'I will add French carelessly: all on one line, and with the greeting left empty.',
    call: { name: 'Write', input: { file_path, content: '{"en":"Hello",   "es":"Hola","fr":""}' } },
    next: () => play('reread'),
  },
  reread: {
    text: 'Let me see how the file looks now.',
    call: { name: 'Read', input: { file_path } },
    next: (result) => ({
      text: `${result.includes('"fr": ""') ? 'The formatter tidied my edit.' : 'Nothing was formatted.'} I am done.`,
    }),
  },
  fix: {
    text: 'The Stop gate sent me back, because the French greeting is empty.',
    call: { name: 'Edit', input: { file_path, old_string: '"fr": ""', new_string: '"fr": "Bonjour"' } },
    next: () => ({ text: 'That is the end of the demo: a guard, a formatter and a Stop gate.' }),
  },
};

/** The call's id names the step, so the conversation itself says how far the demo has come. */
function play(step, lead = '') {
  const { text, call } = STEPS[step];
  return { text: `${lead} ${text}`.trim(), calls: [{ id: `${step}_${randomUUID()}`, ...call }] };
}

exports.demoReply = (messages) => {
  const news = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const result = news.flatMap(({ results }) => results).at(-1);
  const step = STEPS[result?.id.split('_')[0]];
  if (step) return step.next(result.text);
  return play(news.some(({ text }) => text.includes('The check fails')) ? 'fix' : 'secret');
};
