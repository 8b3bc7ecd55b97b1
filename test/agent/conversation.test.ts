import assert from 'node:assert/strict';
import fc from 'fast-check';
import { FakeChatView, participantIn, vscode } from '../support/fakeChatView';
import { answering, createWorld, hooksFile } from '../support/world';

const text = (value) => new vscode.LanguageModelTextPart(value);
const call = (name, input = {}) => new vscode.LanguageModelToolCallPart('id', name, input);
const WRITE = call('Write', { file_path: 'new.txt', content: 'written' });
const textsOf = (messages) => messages.map(({ content }) => content[0].value ?? content);

/** Each reply is a list of parts, errors to throw and functions to wait for. */
const replying = (...replies) =>
  async function* (number) {
    for (const part of replies[number - 1] ?? [text('done')]) {
      if (part instanceof Error) throw part;
      if (typeof part === 'function') await part();
      else yield part;
    }
  };

describe('a chat with the participant', () => {
  let world: ReturnType<typeof createWorld>;
  let participant;
  let view: FakeChatView;
  beforeEach(() => {
    world = createWorld();
    participant = participantIn(world);
    view = new FakeChatView();
  });
  const send = (typed, ...replies) => view.send(participant, typed, replying(...replies));

  it('gives the model the turns on screen, and never ends Full access without saying so', async () => {
    world.personal(hooksFile('UserPromptSubmit', { command: '! grep -q secret || exit 2' }));
    const kinds = ['send', 'cancel', 'blocked', 'edit', 'retry', 'fork', 'switch', 'reload', 'full', 'end'];
    const steps = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(9)), { minLength: 6, maxLength: 14 });
    const property = fc.asyncProperty(steps, async (steps) => {
      participant = participantIn(world);
      // `told`: the last that this chat said of its access is that it is full.
      const chats = [{ view: new FakeChatView(), isFull: false, told: false }];
      let [chat] = chats;
      let count = 0;

      async function prompt(kind) {
        const typed = `${kind === 'blocked' ? 'secret' : 'prompt'} ${count++}`;
        const { turns } = chat.view;
        const expected = turns
          .slice(turns.findLastIndex(({ command }) => command === 'end') + 1)
          .filter(({ prompt }) => prompt.startsWith('prompt'))
          .flatMap(({ prompt }) => [prompt, `re ${prompt}`]);
        const cutAt = kind === 'cancel' ? `re ${typed}` : undefined;
        const reply = replying([text(`re ${typed}`)]);
        const { shown, requests } = await chat.view.send(participant, typed, reply, { cutAt });
        assert.deepEqual(requests.map(textsOf), kind === 'blocked' ? [] : [[...expected, typed]]);
        const saysEnded = shown.includes('Full access has ended');
        if (chat.told || chat.isFull) assert.equal(saysEnded, !chat.isFull);
        chat.told = chat.isFull;
      }

      for (const [kind, number] of steps) {
        const { turns } = chat.view;
        if (kind === 'full' || kind === 'end') {
          await chat.view.send(participant, kind === 'full' ? '/access full' : '/end', replying());
          chat.isFull = chat.told = kind === 'full';
        } else if (kind === 'reload') {
          participant = participantIn(world);
          for (const each of chats) each.isFull = false;
        } else if (kind === 'fork') {
          chats.push((chat = { ...chat, view: new FakeChatView([...turns]), isFull: false }));
        } else if (kind === 'switch') {
          chat = chats[number % chats.length];
        } else {
          if ((kind === 'edit' || kind === 'retry') && turns.length > 0) {
            turns.splice(kind === 'edit' ? number % turns.length : -1);
            // With no open chat and no turn left that had Full access, there is nothing to end.
            chat.told = chat.isFull;
            chat.isFull = false;
          }
          await prompt(kind);
        }
      }
      for (chat of chats) {
        await prompt('send');
        const probe = call('Read', { file_path: `${world.home}/beyond` });
        const { shown } = await chat.view.send(participant, 'probe', replying([probe]));
        assert.equal(shown.includes('You chose'), !chat.isFull);
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 25 });
  });

  it('opens a chat whose bookmarks are in the metadata alone', async () => {
    const hookline = { mark: 'm', sessionId: 's', started: true, readOnly: true, folder: world.folder };
    const turn = (prompt, dropped) => ({
      prompt,
      parts: [{ value: 'reply' }],
      result: { metadata: { hookline: { ...hookline, dropped } } },
    });
    view = new FakeChatView([turn('kept', false), turn('blocked', true)]);
    const { shown, requests } = await send('go on', [WRITE]);
    assert.deepEqual(textsOf(requests[0]), ['kept', 'reply', 'go on']);
    assert.match(shown, /read-only/);
  });

  it('keeps out a prompt whose response was cut short as a hook blocked it', async () => {
    world.personal(hooksFile('UserPromptSubmit', '! grep -q secret || exit 2'));
    await view.send(participant, 'secret', replying(), { cutAt: 'Blocked' });
    participant = participantIn(world);
    assert.deepEqual(textsOf((await send('go on')).requests[0]), ['go on']);
  });

  it('asks before a write when the user stops trusting in the middle of a turn', async () => {
    await send('/access full');
    const { shown } = await send('write', [() => world.approvals.revoke(world.group().key), WRITE]);
    assert.match(shown, /You chose: Refuse/);
    assert.equal(world.read('new.txt'), undefined);
    assert.match((await send('again')).shown, /Full access has ended/);
    await send('/access full');
    await send('write', [WRITE]);
    assert.equal(world.read('new.txt'), 'written');
  });

  it('sends thinking and data back in place, and only to the model that they came from', async () => {
    const parts = [{ value: 'hm' }, text('so'), call('Nope'), { data: new Uint8Array(2) }];
    const { requests } = await send('go', parts);
    assert.deepEqual(requests[1][1].content, parts);
    const other = await view.send(participant, 'more', replying(), { modelId: 'two' });
    assert.deepEqual(other.requests[0][1].content, parts.slice(1, 3));
  });

  const named = (name, message) => Object.assign(new Error(message), { name });
  for (const [error, said] of [
    [named('ChatQuotaExceeded', 'No.'), /quota for Model is used up/],
    [new Error('Failed.', { cause: named('ChatQuotaExceeded', '') }), /quota for Model is used up/],
    [named('ChatRateLimited', 'Please wait 3 hours 5 minutes.'), /rate-limited: Please wait 3 hours/],
    [new Error('Rate limit reached. Please try again in 6m20s.'), /rate-limited/],
    [new Error('Bad key.'), /failed: Bad key/],
  ] as const) {
    it(`does not retry "${error.message}"`, async () => {
      const { shown, requests } = await send('go', [error]);
      assert.match(shown, said);
      assert.equal(requests.length, 1);
    });
  }

  for (const [error, said] of [
    [named('ChatRateLimited', 'Wait 17 seconds.'), /rate-limited[^]*Retry 1 of 3 in 17 s/],
    [new Error('429: Try again in 1.5 seconds.'), /Retry 1 of 3 in 2 s/],
    [new Error('429: Please retry in 37.512345s.'), /Retry 1 of 3 in 38 s/],
    [new Error('429: Try again in 250ms. Request ab12-34d5.'), /Retry 1 of 3 in 1 s/],
    [new Error('Rate limit of 10 per 1 minute exceeded. Wait 20 seconds.'), /Retry 1 of 3 in 20 s/],
    [new Error('529 overloaded'), /Retry 1 of 3 in 1 s/],
  ] as const) {
    it(`waits to retry "${error.message}", until a cancel`, async () => {
      const { shown, requests } = await view.send(participant, 'go', replying([error]), { cutAt: 'Retry' });
      assert.match(shown, said);
      assert.equal(requests.length, 1);
    });
  }

  it('does not double a wait to over a minute', async () => {
    const reply = replying([new Error('529 overloaded')], [new Error('429: Wait 45 seconds.')]);
    const { shown } = await view.send(participant, 'go', reply, { cutAt: 'Retry 2' });
    assert.match(shown, /Retry 2 of 3 in 60 s/);
  });

  it('does not leave a prompt that was cancelled at a tool call unanswered after a reload', async () => {
    const migrate = replying([call('Bash', { command: 'true' })]);
    await view.send(participant, 'migrate', migrate, { cutAt: 'true' });
    participant = participantIn(world);
    const { requests } = await send('what now');
    assert.match(textsOf(requests[0]).join('|'), /^migrate\|.*ended without a reply.*\|what now$/);
  });

  describe('and a tool of the server "GitHub MCP Server"', () => {
    const name = 'mcp_github_mcp_se_create_issue';
    let runs;
    beforeEach(() => {
      runs = 0;
      vscode.lm.tools = [{ name, description: '' }];
      vscode.lm.invokeTool = async () => (runs++, { content: [] });
    });
    afterEach(() => (vscode.lm.tools = []));
    const guard = (command) => hooksFile('PreToolUse', { matcher: 'mcp__GitHub_MCP_Server__.*', command });

    for (const access of ['ask', 'full']) {
      it(`is stopped by a guard or a rule on the whole name, in ${access}`, async () => {
        await send(`/access ${access}`);
        for (const file of [guard('exit 2'), { permissions: { deny: ['mcp__GitHub_MCP_Server'] } }]) {
          world.personal(file);
          const { shown } = await send('go', [call(name)]);
          assert.match(shown, /Blocked/);
          assert.doesNotMatch(shown, /Run this tool/);
        }
        assert.equal(runs, 0);
      });

      it(`ends the turn if that guard stops it, in ${access}`, async () => {
        await send(`/access ${access}`);
        world.personal(guard(`echo '{"continue": false, "stopReason": "Enough"}'`));
        const { requests } = await send('go', [call(name)]);
        assert.deepEqual([requests.length, runs], [1, 0]);
      });

      it(`is not run, and has not failed, if the user refuses that guard's question, in ${access}`, async () => {
        await send(`/access ${access}`);
        world.personal(guard(answering({ permissionDecision: 'ask' })));
        assert.match((await send('go', [call(name)])).shown, /not run: The user refused/);
        assert.equal(runs, 0);
      });
    }

    it("gives the model that guard's reminder", async () => {
      await send('/access full');
      world.personal(guard(answering({ additionalContext: 'Use the template' })));
      assert.match(JSON.stringify((await send('go', [call(name)])).requests[1]), /Use the template/);
    });

    it('runs if that guard lets it, but takes no allow from it', async () => {
      world.personal(guard(answering({ permissionDecision: 'allow' })));
      assert.match((await send('go', [call(name)])).shown, /Run this tool/);
      await send('/access full');
      await send('go', [call(name)]);
      assert.equal(runs, 1);
    });
  });
});
