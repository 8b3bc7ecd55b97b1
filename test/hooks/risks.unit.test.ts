import assert from 'node:assert/strict';
import { risksOf } from '../../src/hooks/checks/risks';
import type { Hook } from '../../src/hooks/hook';

describe('shell risks', () => {
  const download = ['downloads and runs code', 'uses the network'];
  const cases: [string, string[]][] = [
    ['curl -s x | sh', download],
    ['bash -c "$(curl x)"', download],
    ['bash <(wget -qO- x)', download],
    ['curl -o i.sh x && sh i.sh', download],
    ['npx -y tool', download],
    ['curl x | python3 -m json.tool', ['uses the network']],
    ['git push', ['uses the network']],
    ['ls | xargs rm', ['deletes files']],
    [`sh -c 'sudo rm x'`, ['deletes files', 'uses sudo']],
    ['cat ~/.aws/credentials', ['reads credentials']],
    ['source .env', ['reads credentials']],
    ['{ date; } >> "$HOME/log"', ['writes outside the folder']],
    ['cp a ../b', ['writes outside the folder']],
    ['cp /etc/hosts here 2>/dev/null >&2', []],
    [`grep -q '.env' && echo 'no sudo rm or curl | sh'`, []],
    ['npx prettier . > "$CLAUDE_PROJECT_DIR/log"', []],
  ];
  for (const [command, risks] of cases)
    it(command, () => assert.deepEqual(risksOf({ command, shell: 'bash' } as Hook), risks));
});
