// The names under which guards may know an MCP tool of VS Code.
import { testMatcher } from './matcher';
import { namesTool, parseRule } from './rule';

const MAX_SERVER_CHARS = 13;
const MAX_NAME_CHARS = 64;

/** VS Code's `mcp_server_tool` is Claude Code's `mcp__server__tool`. */
export function mcpHookName(name: string): string {
  return name.replace(/^mcp_([^_]+)_/, 'mcp__$1__');
}

/**
 * VS Code turns "GitHub MCP Server" into `mcp_github_mcp_se_`, and does not say where that ends or what it was.
 * So for each matcher or rule that misses the usual name, this gives a name that the tool may have and that fits.
 */
export function otherMcpNames(name: string, patterns: string[]): string[] {
  if (!/^mcp_[^_]/.test(name)) return [];
  const words = patterns.flatMap((pattern) => pattern.split(/__|[^\w -]/)).map((word) => word.trim());
  const readings = readingsOf(name, [...new Set(words)].filter(Boolean));
  const names = [mcpHookName(name)];
  for (const pattern of patterns) {
    const rule = parseRule(pattern);
    const fits = (one: string): boolean =>
      testMatcher(pattern, one) !== false || (rule !== undefined && namesTool(rule.tool, one));
    const reading = names.some(fits) ? undefined : readings.find(fits);
    if (reading) names.push(reading);
  }
  return names.slice(1);
}

function readingsOf(name: string, words: string[]): string[] {
  return [...name.matchAll(/(?<=^mcp_.+)_(?=.)/g)].flatMap(({ index }) => {
    const [short, rest] = [name.slice('mcp_'.length, index), name.slice(index + 1)];
    // Servers whose short names clash get a number.
    const unnumbered =
      short.length > MAX_SERVER_CHARS ? short.slice(0, MAX_SERVER_CHARS) : short.replace(/\d$/, '');
    if (!/^\d*$/.test(short.slice(MAX_SERVER_CHARS))) return [];
    const servers = words.filter((word) => [short, unnumbered].includes(shortened(word)));
    // The `github` of a config file is the server that calls itself "GitHub MCP Server".
    const nicknames =
      short.length >= MAX_SERVER_CHARS
        ? words.filter((word) => short.startsWith(`${shortened(word)}_mcp`))
        : [];
    const uncut = name.length === MAX_NAME_CHARS ? words.filter((word) => word.startsWith(rest)) : [];
    return [...servers, ...nicknames, short].flatMap((server) =>
      [rest, ...uncut].map((tool) => `mcp__${server}__${tool}`),
    );
  });
}

function shortened(server: string): string {
  return server.toLowerCase().replace(/[ _]+/g, '_').slice(0, MAX_SERVER_CHARS);
}
