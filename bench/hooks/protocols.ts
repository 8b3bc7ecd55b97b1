import type { ServerResponse } from 'node:http';
import type { Reply } from '../../test/support/modelServer';

/** Streams one tool call, or "done" if there is none. */
export type Protocol = (response: ServerResponse, id: string, call?: Reply) => void;

function stream(response: ServerResponse, events: string[]) {
  response.setHeader('content-type', 'text/event-stream');
  response.end(events.map((event) => `${event}\n\n`).join(''));
}

export const openAi: Protocol = (response, id, call) => {
  const called = call && { name: call[0], arguments: JSON.stringify(call[1]) };
  const content = called
    ? { tool_calls: [{ index: 0, id, type: 'function', function: called }] }
    : { content: 'done' };
  const delta = { role: 'assistant', ...content };
  const choices = [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }];
  stream(response, [
    `data: ${JSON.stringify({ id, object: 'chat.completion.chunk', choices })}`,
    'data: [DONE]',
  ]);
};

export const anthropic: Protocol = (response, id, call) => {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'm', content: [], usage };
  const [content_block, delta] = call
    ? [
        { type: 'tool_use', id: `toolu_${id}`, name: call[0], input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'done' },
      ];
  const events = [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  stream(
    response,
    events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`),
  );
};
