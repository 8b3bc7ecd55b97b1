/** One value in VS Code's `globalState` or `workspaceState`. */
export interface Slot {
  get(): unknown;
  set(value: unknown): PromiseLike<void>;
}
