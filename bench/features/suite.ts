import type { Measure } from '../stats';
import { commands } from './commands';
import { editorWork } from './editor';
import { largeEvents } from './events';
import { fileWork, historyWork } from './files';
import { project } from './project';
import { searches } from './search';

/** Times every feature at the usual size and at ten times that, and hooks at a file's limit too. */
export async function features(): Promise<Measure[]> {
  const bySize: Measure[][] = [];
  for (const size of [10, 100, 1000]) {
    const world = await project(size);
    const measures: Measure[] = [];
    for (const part of [commands, editorWork, fileWork, historyWork]) measures.push(...(await part(world)));
    bySize.push(measures);
    await world.dispose();
  }
  const sideBySide = bySize[0].flatMap((_, row) => bySize.map((measures) => measures[row]));
  return [...sideBySide, ...(await largeEvents()), ...(await searches([5000, 50_000]))];
}
