import type { OwnHooks } from '../native/rules';
import { claudeHooks } from './claude/ownHooks';
import { codexHooks } from './codex/ownHooks';
import { copilotHooks } from './copilot/ownHooks';
import { cursorHooks } from './cursor/ownHooks';
import { geminiHooks } from './gemini/ownHooks';

export const OWN_HOOKS: OwnHooks[] = [claudeHooks, copilotHooks, codexHooks, geminiHooks, cursorHooks];
