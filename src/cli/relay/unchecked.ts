import { messageOf } from '../../hooks/errors';
import { isGuardEvent } from '../../hooks/events';
import { show } from './progress';
import { verdict, type Verdict } from './verdict';

/** For hooks that could not do their work. A step that is still ahead needs the user's word. */
export function unchecked(event: string, cause: string): Verdict {
  if (isGuardEvent(event)) return verdict('ask', cause);
  show(cause);
  return verdict('proceed');
}

export function crashMessage(error: unknown): string {
  return `Hookline could not run your hooks: ${messageOf(error)} If this goes on, run "Hookline: Disconnect Copilot" in VS Code.`;
}
