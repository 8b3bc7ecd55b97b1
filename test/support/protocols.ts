// How each agent's model service streams an answer.
import type { ServerResponse } from 'node:http';

/** A tool's name and arguments, as the model gives them. Text for arguments is a free-form tool's input. */
export type Reply = [name: string, args: object | string, namespace?: string];

/** Streams one tool call, or else some text. */
export type Protocol = (response: ServerResponse, id: string, said?: Reply | string) => void;

function stream(response: ServerResponse, events: object[], last = '') {
  const named = (event) => (event.type ? `event: ${event.type}\n` : '');
  response.setHeader('content-type', 'text/event-stream');
  response.end(events.map((event) => `${named(event)}data: ${JSON.stringify(event)}\n\n`).join('') + last);
}

export const openAi: Protocol = (response, id, said = 'done') => {
  const isText = typeof said === 'string';
  const called = { name: said[0], arguments: JSON.stringify(said[1]) };
  const content = isText
    ? { content: said }
    : { tool_calls: [{ index: 0, id, type: 'function', function: called }] };
  const choice = {
    index: 0,
    delta: { role: 'assistant', ...content },
    finish_reason: isText ? 'stop' : 'tool_calls',
  };
  stream(response, [{ id, object: 'chat.completion.chunk', choices: [choice] }], 'data: [DONE]\n\n');
};

export const anthropic: Protocol = (response, id, said = 'done') => {
  const isText = typeof said === 'string';
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'm', content: [], usage };
  const [content_block, delta] = isText
    ? [
        { type: 'text', text: '' },
        { type: 'text_delta', text: said },
      ]
    : [
        { type: 'tool_use', id: `toolu_${id}`, name: said[0], input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(said[1]) },
      ];
  stream(response, [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isText ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ]);
};

export const responses: Protocol = (response, id, said = 'done') => {
  const [name, args, namespace] = said;
  const item =
    typeof said === 'string'
      ? { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: said }] }
      : typeof args === 'string'
        ? { type: 'custom_tool_call', call_id: id, name, input: args }
        : { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(args) };
  stream(response, [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id } },
  ]);
};

export const gemini: Protocol = (response, _id, said = 'done') => {
  const part = typeof said === 'string' ? { text: said } : { functionCall: { name: said[0], args: said[1] } };
  stream(response, [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]);
};

/** A request without tools is a side errand, such as naming the chat. */
export function isErrand(body: string) {
  return !/"tools":\s*\[\s*\{/.test(body);
}
