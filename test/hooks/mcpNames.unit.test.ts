import assert from 'node:assert/strict';
import { otherMcpNames } from '../../src/hooks/match/mcpNames';

describe('the other names of an MCP tool of VS Code', () => {
  const ISSUE = 'mcp_github_mcp_se_create_issue';
  const LONG = 'x'.repeat(70);
  for (const [name, pattern, expected] of [
    [ISSUE, 'mcp__GitHub_MCP_Server__.*', 'mcp__GitHub_MCP_Server__create_issue'],
    [ISSUE, 'mcp__GitHub MCP Server__create_issue', 'mcp__GitHub MCP Server__create_issue'],
    [ISSUE, 'mcp__(a|GitHub_MCP_Server)__create.*', 'mcp__GitHub_MCP_Server__create_issue'],
    [ISSUE, 'mcp__GitHub_MCP_Server', 'mcp__GitHub_MCP_Server__create_issue'],
    [ISSUE, 'mcp__github__create_issue', 'mcp__github__create_issue'],
    [ISSUE, 'mcp__.*__create_issue', 'mcp__github_mcp_se__create_issue'],
    ['mcp_github_mcp_se2_push', 'mcp__GitHub_MCP_Server__push', 'mcp__GitHub_MCP_Server__push'],
    ['mcp_my_db_drop', 'mcp__my_db__drop', 'mcp__my_db__drop'],
    ['mcp_postgres-prod_drop', 'mcp__postgres-production__.*', 'mcp__postgres-production__drop'],
    [`mcp_a_${LONG}`.slice(0, 64), `mcp__a__${LONG}`, `mcp__a__${LONG}`],
    [ISSUE, 'mcp__github__.*', undefined],
    [ISSUE, 'mcp__GitHub_MCP_Server__delete_repo', undefined],
    [ISSUE, 'mcp__gitlab__.*', undefined],
    [ISSUE, '', undefined],
    ['fetch_web_page', 'mcp__.*', undefined],
  ]) {
    it(`${name} for "${pattern}" is ${expected ?? 'none'}`, () => {
      assert.deepEqual(otherMcpNames(name, [pattern, pattern]), expected ? [expected] : []);
    });
  }
});
