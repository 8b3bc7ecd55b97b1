import * as v from 'valibot';
import { type ToHost, toPanel } from './protocol';
import type { Change } from './state';

declare function acquireVsCodeApi(): { postMessage(message: ToHost): void };

const vscode = acquireVsCodeApi();

export function send(message: ToHost): void {
  vscode.postMessage(message);
}

/** Changes the page's own state. */
export let change: (made: Change) => void;

export function listen(receive: (message: Change) => void): void {
  change = receive;
  window.addEventListener('message', ({ origin, data }: MessageEvent<unknown>) => {
    if (origin === window.origin && v.is(toPanel, data)) receive(data);
  });
}
