import type { AgentAdapter } from '../adapter';
import { copilot } from './copilot/copilot';

/** The agents that the relay serves. */
export const AGENTS: readonly AgentAdapter[] = [copilot];
