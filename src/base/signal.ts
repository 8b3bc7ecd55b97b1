import { mapped, type Work } from './slices';

/** A typed list of listeners. */
export class Signal<T = void> {
  private readonly listeners = new Set<(value: T) => void>();

  on(listener: (value: T) => void): { dispose(): void } {
    this.listeners.add(listener);
    return {
      dispose: () => {
        this.listeners.delete(listener);
      },
    };
  }

  /** The same with a pause before each listener. */
  *emitInTurn(value: T): Work {
    yield* mapped(this.listeners, (listener) => listener(value));
  }

  emit(value: T): void {
    for (const listener of this.listeners) listener(value);
  }
}
