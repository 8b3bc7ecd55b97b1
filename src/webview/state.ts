import type { StoredRun } from '../history/runs';
import type {
  AgentView,
  FileChangeView,
  HookView,
  Overview,
  ReviewView,
  TestResult,
  ToPanel,
  VersionView,
} from './protocol';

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
  agents: AgentView[];
  review?: ReviewView;
  /** Of the review's files that have been opened, by their place in its list. */
  contents: Record<number, FileChangeView['lines']>;
  hooks: Record<string, HookView>;
  runs: Record<string, StoredRun[]>;
  histories: Record<string, History>;
  tests: Record<string, TestState>;
}

export const NO_STATE: State = { agents: [], contents: {}, hooks: {}, runs: {}, histories: {}, tests: {} };

export function apply(state: State, message: ToPanel): State {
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
      return { ...state, runs: { ...state.runs, ...message.runs } };
    case 'agents':
      return { ...state, agents: message.agents };
    case 'versions':
      return { ...state, histories: { ...state.histories, [message.file]: message } };
    case 'sample':
      return { ...state, tests: { ...state.tests, [message.hookId]: { sample: message.sample } } };
    case 'tested': {
      const test = { sample: '', ...state.tests[message.hookId], result: message.result };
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
