import { parentPort } from 'node:worker_threads';
import { type Code, mentionsIn } from './mentions';

// As text, which the editor's thread takes in several times faster than so many objects.
parentPort?.on('message', (code: Code) => parentPort?.postMessage(JSON.stringify(mentionsIn(code))));
