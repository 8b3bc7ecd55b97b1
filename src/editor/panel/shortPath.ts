import { isInside } from '../../hooks/paths';
import { visibleLine } from '../../hooks/text';

/** From the folder if there is only one, else from `~`. */
export function shortPath(file: string, folders: string[], home: string): string {
  const [only] = folders;
  if (folders.length === 1 && only && isInside(only, file)) return visibleLine(file.slice(only.length + 1));
  return visibleLine(isInside(home, file) && file.startsWith(home) ? `~${file.slice(home.length)}` : file);
}
