export interface Measure {
  name: string;
  unit: string;
  samples: number[];
  /** The most that the median may be. */
  target?: number;
}

/** Interpolates between the two nearest samples. */
export function percentile(samples: number[], percent: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const place = ((sorted.length - 1) * percent) / 100;
  const below = sorted[Math.floor(place)];
  return below + (sorted[Math.ceil(place)] - below) * (place % 1);
}

export const median = (samples: number[]) => percentile(samples, 50);

/** A measure without samples misses its target. */
export const missed = ({ samples, target }: Measure) => target !== undefined && !(median(samples) <= target);

/** Takes samples one after another, so that they do not compete. */
export async function repeat<T>(times: number, take: (index: number) => T | Promise<T>): Promise<T[]> {
  const samples: T[] = [];
  for (let index = 0; index < times; index++) samples.push(await take(index));
  return samples;
}

/** A Markdown table, ready for the docs. */
export function table(measures: Measure[]): string {
  const head = ['Measure', 'Samples', 'Median', 'p95', 'Target', 'Result'];
  const rows = measures.map(cellsOf);
  const widths = head.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column].length)),
  );
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

function cellsOf(measure: Measure): string[] {
  const { name, unit, samples, target } = measure;
  const amount = (value: number) => `${Number(value.toFixed(value < 10 ? 2 : 0))} ${unit}`.trim();
  const verdict = target === undefined ? ['', ''] : [amount(target), missed(measure) ? 'MISSED' : 'met'];
  return [name, String(samples.length), amount(median(samples)), amount(percentile(samples, 95)), ...verdict];
}
