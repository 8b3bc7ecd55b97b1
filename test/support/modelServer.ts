import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { isErrand, type Protocol, type Reply } from './protocols';

/** A tool call or some text. A function gets the request's body, and gives one of those. */
export type Step = Reply | string | ((body: string) => Reply | string | Promise<Reply | string>);

/** A model on loopback that takes these steps in order, and then says "done". */
export async function startModel(protocol: Protocol, steps: Step[]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (isErrand(body)) return protocol(response, 'errand');
    const step = steps[requests.length];
    const id = `call${requests.push(JSON.parse(body))}`;
    protocol(response, id, typeof step === 'function' ? await step(body) : step);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, close: () => server.close() };
}
