import type { EventTrace } from '../engine/engine';
import { isToolEvent } from '../hooks/events';

const MAX_TRACES = 300;
const MAX_NAMES = 200;

/** The latest events of this window's folders, from every agent. */
export class RecentEvents {
  /** Newest first. */
  traces: EventTrace[] = [];
  /** Who has fired events, with the last one of each. */
  readonly agents = new Map<string, EventTrace>();
  readonly events = new Set<string>();
  readonly tools = new Set<string>();

  add(trace: EventTrace): void {
    if (this.traces.some(({ id }) => id === trace.id)) return;
    const place = this.traces.findIndex(({ at }) => at <= trace.at);
    this.traces.splice(place < 0 ? this.traces.length : place, 0, trace);
    this.traces.splice(MAX_TRACES);
    this.events.add(trace.event);
    if (this.agents.size < MAX_NAMES && trace.at >= (this.agents.get(trace.agent)?.at ?? 0))
      this.agents.set(trace.agent, trace);
    if (this.tools.size < MAX_NAMES && trace.subject && isToolEvent(trace.event))
      this.tools.add(trace.subject);
  }
}
