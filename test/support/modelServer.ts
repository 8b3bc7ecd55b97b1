import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** A tool's name and arguments, as the model gives them. */
export type Reply = [name: string, args: object];

/** A model on loopback that speaks OpenAI's chat protocol. It makes these calls in order, then says "done". */
export async function startModel(replies: Reply[]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const reply = replies[requests.length];
    requests.push({ ...((await json(request)) as object), at: performance.now() });
    const id = `call${requests.length}`;
    const called = reply && { name: reply[0], arguments: JSON.stringify(reply[1]) };
    const message = called
      ? {
          role: 'assistant',
          content: null,
          tool_calls: [{ index: 0, id, type: 'function', function: called }],
        }
      : { role: 'assistant', content: 'done' };
    const choice = { index: 0, finish_reason: called ? 'tool_calls' : 'stop' };

    if (requests.at(-1).stream) {
      const chunk = { id, object: 'chat.completion.chunk', choices: [{ ...choice, delta: message }] };
      response.setHeader('content-type', 'text/event-stream');
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
    } else {
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ id, choices: [{ ...choice, message }] }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { url, requests, close: () => server.close() };
}
