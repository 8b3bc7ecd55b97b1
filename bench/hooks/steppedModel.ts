import { EventEmitter, once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Protocol, Reply } from '../../test/support/protocols';

const PATIENCE_MS = 60_000;

/** A model on loopback that holds each request until it is told what to answer, so that agents can take turns. */
export async function startSteppedModel(protocol: Protocol) {
  const requests = new EventEmitter();
  let held: ServerResponse;
  let answers = 0;

  const server = createServer(async (request, response) => {
    const at = performance.now();
    // A request without tools is a side errand, such as naming the chat.
    if (!/"tools":\s*\[\s*\{/.test(await text(request))) return protocol(response, 'aside');
    held = response;
    requests.emit('held', at);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  /** When the agent's next request began to arrive. */
  const nextRequest = async (): Promise<number> =>
    (await once(requests, 'held', { signal: AbortSignal.timeout(PATIENCE_MS) }))[0];

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    nextRequest,
    /** The time from asking for a tool call to the request that brings its result. */
    async time(call: Reply): Promise<number> {
      const start = performance.now();
      protocol(held, `call${++answers}`, call);
      return (await nextRequest()) - start;
    },
    finish() {
      if (held && !held.writableEnded) protocol(held, 'last');
      server.close();
    },
  };
}
