import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { openWindow } from './window';

const MAX_CALLS = 1000;

/** The least agent that can be timed like the peers: it reads the files that the model asks for. */
export async function agent() {
  const { session, close } = await openWindow(process.cwd(), process.env.HOME);
  let result: unknown;
  for (let calls = 0; calls < MAX_CALLS; calls++) {
    const call = await askModel(result);
    if (!call) break;
    result = await session.runTool({
      name: call.name,
      input: JSON.parse(call.arguments),
      run: (input) => readFile(String(input.file_path), 'utf8'),
    });
  }
  await close();
  return [];
}

async function askModel(result: unknown) {
  const body = JSON.stringify({ tools: [{ name: 'Read' }], result });
  const [response] = await once(request(process.env.MODEL_URL, { method: 'POST' }).end(body), 'response');
  const chunk = JSON.parse(/^data: (.*)/.exec(await text(response))[1]);
  return chunk.choices[0].delta.tool_calls?.[0].function;
}
