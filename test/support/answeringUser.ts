// Runs an agent with a user who approves whatever a hook asks about.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import { quoteWord } from '../../src/base/text';
import { AGENTS_PATH, type RealAgent } from './agents';
import { startModel, type Step } from './modelServer';
import { cleanEnv, eventually } from './scratch';

/** Gives how often the user was asked with these words. */
export async function saysYes(agent: RealAgent, { home, folder }, steps: Step[], question: RegExp) {
  const { url, requests, close } = await startModel(agent.protocol, steps);
  const { command, env } = agent.launch(home, url);
  const options = { cwd: folder, env: cleanEnv(home, { PATH: AGENTS_PATH, TERM: 'xterm-256color', ...env }) };
  const { child, asked } = (agent.id === 'claude' ? asProgram : atTerminal)(command, options, question);
  const closed = once(child, 'close');
  try {
    await eventually(() => requests.length > steps.length, 'the last step', 60_000);
    return asked();
  } finally {
    child.kill();
    await closed;
    close();
  }
}

/** As an editor drives Claude Code. */
function asProgram([program, , , ...rest]: string[], options, question: RegExp) {
  const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const child = spawn(program, ['-p', ...formats, '--permission-prompt-tool', 'stdio', ...rest], options);
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  let asked = 0;
  send({ type: 'user', message: { role: 'user', content: 'go' } });
  createInterface({ input: child.stdout }).on('line', (line) => {
    const { type, request, request_id } = JSON.parse(line);
    if (type !== 'control_request') return;
    if (question.test(line)) asked++;
    const response = { behavior: 'allow', updatedInput: request.input };
    send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
  });
  return { child, asked: () => asked };
}

/** Presses Enter, which picks "yes, once", whenever a choice has come to rest on the screen. */
function atTerminal(command: string[], options, question: RegExp) {
  const line = command.map((word) => quoteWord(word === '-p' ? '-i' : word)).join(' ');
  const child = spawn('script', ['-qec', `stty rows 50 cols 200; exec ${line}`, '/dev/null'], options);
  let [screen, asked] = ['', 0];
  let timer;
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += stripVTControlCharacters(text);
    if (timer || !/1\. (Yes|Allow once)/.test(screen)) return;
    timer = setTimeout(() => {
      if (question.test(screen)) asked++;
      [screen, timer] = ['', undefined];
      child.stdin.write('\r');
    }, 1000);
  });
  child.stdin.on('error', () => undefined);
  return { child, asked: () => asked };
}
