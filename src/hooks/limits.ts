export const MAX_FILE_BYTES = 2 * 1024 * 1024;
export const MAX_DEPTH = 64;
export const MAX_HOOKS_PER_FILE = 1000;
export const MAX_EVENT_BYTES = 32 * 1024 * 1024;
export const MAX_REMINDER_CHARS = 10_000;
export const MAX_ASYNC_HOOKS = 16;
export const MAX_WAITING_ASYNC_HOOKS = 256;
export const DEFAULT_TIMEOUT_MS = 600_000;
export const SESSION_START_WAIT_MS = 2000;

export const MAX_WATCHED_FILES = 10_000;
export const MAX_FORCED_STEPS = 8;
