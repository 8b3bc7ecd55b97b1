// What holds in which agent. The panel and `doctor` both show this.
import { isInside } from '../base/paths';
import { visibleLine } from '../base/text';
import { uniqueBy } from '../base/values';
import type { Places } from '../hooks/places';
import type { Group, PlacedHook } from '../hooks/sources/group';
import { type HookStatus, idleReason } from '../status/hookStatus';
import type { AgentAdapter } from './adapter';
import { Caller } from './caller';
import type { Connection } from './connection';
import { type SwitchOff, switchOffs } from './native/index';

export type Coverage = 'relayed' | 'native' | 'withheld' | 'off' | 'idle';

/** One agent as things stand for some folders. */
export interface AgentState {
  agent: AgentAdapter;
  installed: boolean;
  connected: boolean;
  /** The settings that make it skip the relay. Empty unless it is connected. */
  switchOffs: SwitchOff[];
}

export function agentStates(
  connections: Connection[],
  places: Places,
  folders: readonly string[],
): AgentState[] {
  return connections.map(({ agent, connected, installed, env }) => {
    const found = (connected ? (folders.length > 0 ? folders : [undefined]) : []).flatMap((folder) =>
      switchOffs(agent.id, places, env, folder),
    );
    return {
      agent,
      installed,
      connected,
      switchOffs: uniqueBy(found, ({ file, message }) => file + message),
    };
  });
}

/** Whether the agent, started in the usual way in `folder`, runs the hook outside Hookline's trust and switches. */
export function runsItselfIn(
  { agent, installed, switchOffs }: AgentState,
  placed: PlacedHook,
  folder: string,
): 'surely' | 'maybe' | undefined {
  const runsNone = !installed || switchOffs.some(({ stopsAllHooks }) => stopsAllHooks);
  return runsNone ? undefined : agent.runsItself?.(placed, { start: folder, caller: new Caller({}) });
}

/** `status` is what Hookline itself makes of the hook. */
export function coverageOf(
  state: AgentState,
  placed: PlacedHook,
  status: HookStatus,
  folder: string,
): Coverage {
  const itself = runsItselfIn(state, placed, folder);
  if (itself === 'surely') return 'native';
  if (idleReason(placed.hook, [state.agent])) return 'idle';
  const relayed = relayCoverage(state, status);
  return itself && relayed !== 'relayed' ? 'native' : relayed;
}

export function relayCoverage({ connected, switchOffs }: AgentState, { state }: HookStatus): Coverage {
  if (!connected || switchOffs.length > 0) return 'off';
  return ({ active: 'relayed', withheld: 'withheld', idle: 'idle', off: 'off', broken: 'off' } as const)[
    state
  ];
}

/** For a trust review: the folder's own settings that switch the relay off. */
export function switchOffsIn({ kind, path: folder }: Group, states: AgentState[]): string[] {
  const own = states
    .flatMap(({ switchOffs }) => switchOffs)
    .filter(({ file }) => kind === 'folder' && isInside(folder, file));
  return own.map(({ file, line, message }) => visibleLine(`${message} (${file}:${line})`));
}
