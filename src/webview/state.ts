import type { StoredRun } from '../history/runs';
import type { ActivityView, HookView, Overview, ReviewView, ToPanel, VersionView } from './protocol';

export interface History {
  versions: VersionView[];
  failure?: string;
}

/** A hook or a list of runs keeps its object until it changes, which is how its row knows not to redraw. */
export interface State {
  overview?: Overview;
  activity?: ActivityView;
  review?: ReviewView;
  hooks: Record<string, HookView>;
  runs: Record<string, StoredRun[]>;
  histories: Record<string, History>;
}

export const NO_STATE: State = { hooks: {}, runs: {}, histories: {} };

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
      return { ...state, activity: message.activity, runs: { ...state.runs, ...message.runs } };
    case 'versions':
      return { ...state, histories: { ...state.histories, [message.file]: message } };
    case 'review':
      return { ...state, review: message.review };
  }
}
