import assert from 'node:assert/strict';
import { readHooksFile } from '../../src/hooks/formats/hooksFile';
import { signatureOf } from '../../src/hooks/hook';
import { hooksFile } from '../support/world';

describe("a hook's signature", () => {
  const bytes = Buffer.from(
    JSON.stringify(hooksFile('PreToolUse', { matcher: 'Bash', if: 'Bash(rm *)', command: 'exit 2' })),
  );
  const [hook] = readHooksFile('/f', { kind: 'read', bytes }, 'hookline').hooks;

  it('is the one that the first release stored', () =>
    assert.equal(signatureOf(hook), '9c5afa0a1280fb3e61297ee2892a2e1bee13ed0e'));

  it('covers a further field only where it is set, in any order', () => {
    const signed = (fields) => signatureOf({ ...hook, ...fields });
    assert.equal(signed({ further: undefined, line: 99 }), signatureOf(hook));
    assert.equal(signed({ a: 1, b: 2 }), signed({ b: 2, a: 1 }));
    assert.equal(new Set([{}, { a: 1 }, { b: 1 }, { a: 2 }].map(signed)).size, 4);
  });
});
