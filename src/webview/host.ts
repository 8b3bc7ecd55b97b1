import * as v from 'valibot';
import { toPanel, type ToHost, type ToPanel } from './protocol';

declare function acquireVsCodeApi(): { postMessage(message: ToHost): void };

const vscode = acquireVsCodeApi();

export function send(message: ToHost): void {
  vscode.postMessage(message);
}

export function listen(receive: (message: ToPanel) => void): void {
  window.addEventListener('message', ({ origin, data }: MessageEvent<unknown>) => {
    if (origin === window.origin && v.is(toPanel, data)) receive(data);
  });
}
