import { createHash } from 'node:crypto';
import { realPath } from '../../hooks/paths';

/** What the model last knew each file to hold. */
export class SeenFiles {
  private readonly digests = new Map<string, string>();

  remember(file: string, text: string): void {
    this.digests.set(realPath(file), digest(text));
  }

  compare(file: string, text: string): 'unseen' | 'same' | 'changed' {
    const known = this.digests.get(realPath(file));
    if (known === undefined) return 'unseen';
    return known === digest(text) ? 'same' : 'changed';
  }
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
