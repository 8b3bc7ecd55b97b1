import { createContext, Script } from 'node:vm';
import { codeOf } from './errors';

const LIMIT_MS = 40;
const MAX_OVERRUNS_PER_SECOND = 2;

let timer: { script: Script; context: { test?: () => boolean } } | undefined;
let overruns: number[] = [];

/** Whether patterns go untried for now, so that a file full of slow ones does not add up to a stall. */
export function isOutOfTime(): boolean {
  overruns = overruns.filter((at) => Date.now() - at < 1000);
  return overruns.length >= MAX_OVERRUNS_PER_SECOND;
}

/** Runs a pattern match that may backtrack for ever. Undefined means that it ran out of time, or threw. */
export function withinTimeLimit(test: () => boolean): boolean | undefined {
  if (isOutOfTime()) return undefined;

  timer ??= { script: new Script('test()'), context: createContext({}) };
  timer.context.test = test;
  try {
    return timer.script.runInContext(timer.context, { timeout: LIMIT_MS }) === true;
  } catch (error) {
    if (codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') overruns.push(Date.now());
    return undefined;
  }
}
