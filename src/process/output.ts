import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';

const KEPT_BYTES = 512 * 1024;

/** The start and the end of one output stream, in bounded memory. */
export class Output {
  /** Gets the start of the first chunk. */
  onFirst?: (text: string) => void;
  private readonly head: Buffer[] = [];
  /** A ring, made once the head is full. */
  private tail: Buffer | undefined;
  private bytes = 0;

  get cut(): boolean {
    return this.bytes > 2 * KEPT_BYTES;
  }

  /** Copies what it keeps, so the caller may reuse `chunk`. */
  add(chunk: Buffer): void {
    let taken = Math.max(0, Math.min(chunk.length, KEPT_BYTES - this.bytes));
    if (taken > 0) this.head.push(Buffer.from(chunk.subarray(0, taken)));
    while (taken < chunk.length) {
      this.tail ??= Buffer.allocUnsafe(KEPT_BYTES);
      taken += chunk.copy(this.tail, (this.bytes + taken) % KEPT_BYTES, taken);
    }
    this.bytes += chunk.length;
    if (this.bytes === chunk.length) this.onFirst?.(chunk.toString('utf8', 0, KEPT_BYTES));
  }

  text(): string {
    return withoutColours(this.decode());
  }

  private decode(): string {
    if (!this.tail) return Buffer.concat(this.head).toString();
    if (!this.cut) return Buffer.concat([...this.head, this.tail], this.bytes).toString();

    // Half a character is dropped on either side of the cut.
    const oldest = this.bytes % KEPT_BYTES;
    const start = new StringDecoder().write(Buffer.concat(this.head));
    const end = Buffer.concat([this.tail.subarray(oldest), this.tail.subarray(0, oldest)])
      .toString()
      .replace(/^\ufffd{1,3}/, '');
    return `${start}\n[... ${this.bytes - 2 * KEPT_BYTES} bytes left out ...]\n${end}`;
  }
}

/** U+009B can start a terminal code too, but unlike ESC it is legal inside a JSON string, so it stays. */
function withoutColours(text: string): string {
  if (!text.includes('\x1b')) return text;
  return text.split('\x9b').map(stripVTControlCharacters).join('\x9b');
}
