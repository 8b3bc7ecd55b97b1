import type { Problem } from '../hooks/hook';
import type { Places } from '../hooks/places';

export function switchOffs(id: string, places: Places, env: NodeJS.ProcessEnv, folder: string): Problem[] {
  return [];
}
export function isAgentSettingsFile(file: string): boolean {
  return false;
}
