import path from 'node:path';
import { Agent, type AgentOptions } from '../../src/agent/agent';
import { SeenFiles } from '../../src/agent/tools/textFile';
import type { Answer, Question, Step } from '../../src/agent/ui';
import { ruleSetOf } from '../../src/hooks/sources/group';
import { ROOT, scratchDir } from './scratch';
import { assertValid, ScriptedModel } from './scriptedModel';

export const SEARCH_SCRIPT = path.join(ROOT, 'dist/search.js');

/** Records what a turn shows, and answers its questions with `answer`. */
export class RecordingUi {
  shown = '';
  steps: Step[] = [];
  notes: string[] = [];
  questions: Question[] = [];
  answer: Answer | (() => Answer) = 'once';

  text = (markdown) => void (this.shown += markdown);
  step = (step) => void this.steps.push(step);
  note = (text) => void this.notes.push(text);
  ask = async (question) => {
    this.questions.push(question);
    return typeof this.answer === 'function' ? this.answer() : this.answer;
  };

  get ends() {
    return this.steps.map((step) => step.end);
  }
}

/** A real agent on a real session. Every request that it makes is checked for validity. */
export async function openChat(world, options: Partial<AgentOptions> = {}) {
  const session = options.session ?? (await world.session({ filtersSearches: true }));
  const ui = new RecordingUi();
  const agent = new Agent({
    session,
    runner: world.runner,
    envFile: session.files.envFile,
    home: world.home,
    searchScript: SEARCH_SCRIPT,
    protection: () => undefined,
    rules: () =>
      world.engine.loader.groups(session.folder).map((group) => ruleSetOf(group, session.chat.cwd)),
    ...options,
  });
  async function say(
    prompt: string,
    replies: unknown[] | ScriptedModel = [],
    signal = new AbortController().signal,
  ) {
    const model = Array.isArray(replies) ? new ScriptedModel(replies) : replies;
    const end = await agent.turn({ prompt, model, ui, signal });
    model.requests.forEach(({ messages }) => assertValid(messages));
    return { end, model };
  }
  return { agent, session, ui, say };
}

/** Runs tools directly in an empty folder, with no hooks and no approvals. */
export function toolBench(runner?) {
  const cwd = scratchDir("a b$x'é");
  const home = scratchDir('home');
  const envFile = path.join(home, 'env.sh');
  const context = {
    cwd,
    home,
    runner,
    envFile,
    searchScript: SEARCH_SCRIPT,
    rules: () => [],
    seen: new SeenFiles(),
  };
  const run = async (tool, input, signal = new AbortController().signal) =>
    tool.prepare(input, context).run(signal);
  return { ...context, context, run };
}
