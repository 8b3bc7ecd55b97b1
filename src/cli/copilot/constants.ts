/** Copilot lets a call through when its hook times out, so it is told to wait long and gets an answer before that. */
export const COPILOT_TIMEOUT_S = 3600;

export const COPILOT_AGENT = 'Copilot';
