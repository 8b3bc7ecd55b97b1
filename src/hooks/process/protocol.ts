import type { Job, JobResult } from './runner';
import type { Tree } from './tree';

/** From the host to the helper. `setup` comes first. */
export type Request =
  | { type: 'setup'; env: NodeJS.ProcessEnv }
  | { type: 'run'; id: number; job: Job }
  | { type: 'cancel'; id: number };

/** From the helper to the host, which must end every tree that is not released if the helper dies. */
export type Reply =
  | { type: 'started'; tree: Tree }
  | { type: 'released'; pid: number }
  | { type: 'finished'; id: number; result: JobResult };
