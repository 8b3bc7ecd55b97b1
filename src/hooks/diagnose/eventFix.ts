import { distance } from 'fastest-levenshtein';
import { replace } from '../edit/jsonSplice';
import { KNOWN_EVENTS } from '../events';
import type { Problem } from '../hook';
import { nearest } from '../spelling';

/** Any further off, and another event may be meant. */
const MAX_SLIPS = 2;

/** The repair for a problem that points at a key which is nearly an event's name. */
export function eventFix(text: string, { span, dropsHooks }: Problem): Problem['fix'] {
  if (!span || !dropsHooks) return undefined;
  const written = /^"([\w -]+)"\s*:/.exec(text.slice(span.offset, span.offset + 80))?.[1];
  const event = written && nearest(written, KNOWN_EVENTS);
  if (!event || distance(written.toLowerCase(), event.toLowerCase()) > MAX_SLIPS) return undefined;
  // In plain JSON a second list for the event would displace the first.
  if (text.includes(`"${event}"`)) return undefined;
  return { title: `Change to "${event}"`, apply: () => replace(text, { type: 'string', ...span }, event) };
}
