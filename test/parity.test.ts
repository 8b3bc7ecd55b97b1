import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import cases from './fixtures/contract-cases.json';
import { agreed, byEveryRoute, EVENT_ROUTES } from './support/routes';
import { answering, bash, hooksFile } from './support/world';

const OWN = '.hookline/hooks.json';
const guards = (...handlers) => hooksFile('PreToolUse', ...handlers);
const ALLOW = answering({ permissionDecision: 'allow' });
const OTHER_EVENTS = [
  { hook_event_name: 'SessionStart', source: 'startup' },
  { hook_event_name: 'UserPromptSubmit', prompt: 'go' },
  { ...bash(), hook_event_name: 'PostToolUse' },
  { ...bash(), hook_event_name: 'PostToolUseFailure', error: 'Exit code 3' },
  { hook_event_name: 'Stop' },
];

describe('the agent, the API, fire and the relay', () => {
  for (const { name, settings, call } of cases) {
    const text = typeof settings === 'string' ? settings : JSON.stringify(settings);
    const event = OTHER_EVENTS.find(({ hook_event_name }) => text.includes(`"${hook_event_name}"`));
    if (event) {
      it(`agree on the recorded case: ${name}`, () =>
        agreed(
          EVENT_ROUTES,
          (world) => (world.write(OWN, text), world.trust()),
          (send, world) => send(world, event),
        ));
      continue;
    }
    // An async hook's mark comes when it likes.
    const file = text.includes('"async') ? text.replaceAll('fired', 'later') : text;
    it(`agree on the recorded case: ${name}`, () =>
      byEveryRoute((world) => (world.write(OWN, file), world.trust()), call.tool, call.input));
  }

  const trustedThen = (change) => async (world) => {
    world.write('guard.sh', ':');
    world.write(OWN, guards('sh guard.sh'));
    await world.trust();
    await change(world);
  };
  const personal = (content) => (world) => world.personal(content);
  const broken: [string, (world) => unknown, string, RegExp][] = [
    ['a file that is cut off', personal('{"hooks": {'), 'proceed', /not valid JSON/],
    ['a file in Latin-1', personal(Buffer.from('{"é": 1}', 'latin1')), 'proceed', /not UTF-8/],
    [
      'a misspelt event',
      personal({ hooks: { PreToolUze: [{ command: 'true' }] } }),
      'proceed',
      /Did you mean/,
    ],
    [
      'a matcher that is a list',
      personal(guards({ matcher: ['Bash'], command: 'exit 2' })),
      'proceed',
      /must be text/,
    ],
    [
      'a matcher that is no regex',
      personal(guards({ matcher: 'Bash|*.sh', command: 'exit 2' }, ALLOW)),
      'proceed',
      /regular expression/,
    ],
    ['an unsupported type', personal(guards({ type: 'prompt' })), 'proceed', /not supported/],
    ['broken YAML', (world) => world.write('dynamo.yaml', 'hooks: ['), 'proceed', /not valid YAML/],
    ['a missing program', personal(guards({ command: 'nope', args: [] })), 'proceed', /Could not run/],
    ['an untrusted guard', (world) => world.write(OWN, guards('exit 2')), 'proceed', /not trusted/],
    ['a changed guard', trustedThen((world) => world.write(OWN, guards('true'))), 'ask', /changed since/],
    ['a changed script', trustedThen((world) => world.write('guard.sh', ': 2')), 'ask', /not approved/],
    ['a trusted file that broke', trustedThen((world) => world.write(OWN, '{')), 'ask', /not valid JSON/],
    ['a damaged ledger', trustedThen((world) => writeFileSync(world.ledger.file, '{')), 'ask', /damaged/],
    ['a deny rule', (world) => world.project({ permissions: { deny: ['Bash(ls *)'] } }), 'block', /^$/],
  ];
  for (const [name, prepare, decision, warning] of broken) {
    it(`agree on ${name}`, async () => {
      const agreed = await byEveryRoute(prepare);
      assert.equal(agreed.decision, decision);
      assert.match(agreed.warnings.join(), warning);
    });
  }
});
