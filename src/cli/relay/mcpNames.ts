import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { MAX_FILE_BYTES } from '../../hooks/limits';
import { isRecord, parseRecord } from '../../hooks/values';

const BUILT_IN_SERVER = 'github-mcp-server';
const FOLDER_CONFIGS = ['.mcp.json', '.github/mcp.json', '.vscode/mcp.json'];

/** Copilot's `server-tool` as `mcp__server__tool`. Both parts may hold dashes, so the server must be known. */
export function mcpName(name: string, folder: string, home: string): string {
  if (!name.includes('-') || name.startsWith('mcp__')) return name;
  const configs = [
    path.join(process.env.COPILOT_HOME || path.join(home, '.copilot'), 'mcp-config.json'),
    ...FOLDER_CONFIGS.map((config) => path.join(folder, config)),
  ];
  const [server] = [BUILT_IN_SERVER, ...configs.flatMap(serversIn)]
    .filter((known) => name.startsWith(`${known}-`))
    .sort((a, b) => b.length - a.length);
  return server === undefined ? name : `mcp__${server}__${name.slice(server.length + 1)}`;
}

function serversIn(file: string): string[] {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return [];
    const config = parseRecord(readFileSync(file, 'utf8'));
    const servers = config?.mcpServers ?? config?.servers;
    return isRecord(servers) ? Object.keys(servers) : [];
  } catch {
    return [];
  }
}
