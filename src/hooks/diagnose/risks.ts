import type { Hook } from '../hook';
import { memoize } from '../values';

export const risksOf = memoize((hook: Hook): string[] => (hook.command ? [] : []));
