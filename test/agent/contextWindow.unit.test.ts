import assert from 'node:assert/strict';
import { fitRequest } from '../../src/agent/contextWindow';
import type { Message, Model } from '../../src/agent/model';
import { cutMiddle } from '../../src/base/text';
import { assertValid, call } from '../support/scriptedModel';

describe('fitting a conversation into the model', () => {
  const user = (text): Message => ({ role: 'user', text });
  const exchange = (id): Message[] => [
    { role: 'assistant', text: '', calls: [call('Read', { file_path: id }, id)] },
    { role: 'tool', results: [{ callId: id, text: `output of ${id} ${'x'.repeat(3000)}` }] },
  ];
  const turns = [
    [user(`first ${'y'.repeat(1500)}`), ...exchange('a')],
    [user('second'), ...exchange('b'), ...exchange('c'), user('a reminder')],
  ];
  const fit = (maxInputTokens) =>
    fitRequest({ system: '', tools: [] }, turns, { maxInputTokens } as Model).messages;
  const left = (tokens) => JSON.stringify(fit(tokens)).match(/first|second|output of \w|characters cut/g);

  it('gives up old output, then old turns, then the middle of the latest output', () => {
    assert.deepEqual(left(5000), ['first', 'output of a', 'second', 'output of b', 'output of c']);
    assert.deepEqual(left(3000), ['first', 'second', 'output of b', 'output of c']);
    assert.deepEqual(left(2000), ['first', 'second', 'output of c']);
    assert.deepEqual(left(1400), ['second', 'output of c']);
    assert.deepEqual(left(500), ['second', 'output of c', 'characters cut']);
  });

  it('stays valid and within the limit at every size', () => {
    for (let tokens = 250; tokens < 4000; tokens += 13) {
      assertValid(fit(tokens));
      assert.ok(JSON.stringify(fit(tokens)).length <= tokens * 3);
    }
  });

  it('says so when nothing can fit', () => {
    assert.throws(() => fit(10), /more than the model can take/);
  });

  it('never cuts a character in half', () => {
    assert.ok(cutMiddle('😀'.repeat(20), 10).isWellFormed());
  });
});
