import type { StoredRun } from '../history/runs';
import type {
  ActivityView,
  AgentView,
  FileChangeView,
  HookView,
  Overview,
  ReviewView,
  TestResult,
  ToPanel,
  VersionView,
} from './protocol';

export type Tab = 'Hooks' | 'Activity';

/** A message of the extension's, or something that the user did in the page. */
export type Change = ToPanel | { type: 'tab'; tab: Tab } | { type: 'closeTest'; hookId: string };

export interface History {
  versions: VersionView[];
  failure?: string;
}

export interface TestState {
  sample: string;
  result?: TestResult;
}

/** A hook or a list of runs keeps its object until it changes, which is how its row knows not to redraw. */
export interface State {
  overview?: Overview;
  tab: Tab;
  agents: AgentView[];
  activity?: ActivityView;
  review?: ReviewView;
  /** Of the review's files that have been opened, by their place in its list. */
  contents: Record<number, FileChangeView['lines']>;
  hooks: Record<string, HookView>;
  runs: Record<string, StoredRun[]>;
  histories: Record<string, History>;
  /** Those that are open. */
  tests: Record<string, TestState | undefined>;
}

export const NO_STATE: State = {
  tab: 'Hooks',
  agents: [],
  contents: {},
  hooks: {},
  runs: {},
  histories: {},
  tests: {},
};

export function apply(state: State, message: Change): State {
  switch (message.type) {
    case 'overview': {
      const changed = new Map(message.hooks.map((hook) => [hook.id, hook]));
      const listed = message.overview.groups.flatMap(({ hookIds }) =>
        hookIds.flatMap((id) => changed.get(id) ?? state.hooks[id] ?? []),
      );
      return {
        ...state,
        overview: message.overview,
        hooks: Object.fromEntries(listed.map((hook) => [hook.id, hook])),
      };
    }
    case 'activity':
      return { ...state, activity: message.activity };
    case 'showActivity':
      return { ...state, tab: 'Activity' };
    case 'tab':
      return { ...state, tab: message.tab };
    case 'closeTest':
      return { ...state, tests: { ...state.tests, [message.hookId]: undefined } };
    case 'runs':
      return { ...state, runs: { ...state.runs, ...message.runs } };
    case 'agents':
      return { ...state, agents: message.agents };
    case 'versions':
      return { ...state, histories: { ...state.histories, [message.file]: message } };
    case 'sample':
      return {
        ...state,
        tab: 'Hooks',
        tests: { ...state.tests, [message.hookId]: { sample: message.sample } },
      };
    case 'tested': {
      const open = state.tests[message.hookId];
      const test = open && { ...open, result: message.result };
      return { ...state, tests: { ...state.tests, [message.hookId]: test } };
    }
    case 'review':
      return { ...state, review: message.review, contents: {} };
    case 'content':
      return message.ticket === state.review?.ticket
        ? { ...state, contents: { ...state.contents, [message.index]: message.lines } }
        : state;
  }
}
