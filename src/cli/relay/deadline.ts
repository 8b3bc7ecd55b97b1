import { COPILOT_TIMEOUT_S } from '../copilot/constants';

/** Time to end the running hook and answer. */
const MARGIN_S = 30;

/** Copilot lets a call through when its hook times out, so the relay has to give up first. */
export function deadlineMs(env: NodeJS.ProcessEnv): number {
  const longest = (COPILOT_TIMEOUT_S - MARGIN_S) * 1000;
  const wanted = Math.ceil(Number(env.HOOKLINE_RELAY_DEADLINE_MS));
  return wanted > 0 ? Math.min(wanted, longest) : longest;
}
