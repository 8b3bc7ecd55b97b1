import type { HookSession } from '../../engine/session';
import { guardKindOf } from '../../hooks/hook';

export const UNSAVED_NOTE =
  "[This is the editor's unsaved text. Edit and Write refuse the file until the user saves it, and other tools see the saved text.]";

/** What an editor holds of a file and has not saved. A notebook or a custom editor has no text to give. */
export interface Unsaved {
  text?: string;
}

/**
 * Keeps the file tools in step with the editor. They never save for the user or write into an editor:
 * guards and formatters work on the disk, and would miss either.
 */
export class OpenFiles {
  constructor(
    private readonly unsavedIn: (file: string) => Unsaved | undefined,
    private readonly session: Pick<HookSession, 'plan'>,
  ) {}

  /** The text to read in place of the disk's, if there is any. Throws if the model may not have it. */
  unsavedText(file: string): string | undefined {
    const unsaved = this.unsavedIn(file);
    if (!unsaved) return undefined;
    if (unsaved.text === undefined) throw mustSave('cannot be read as text');
    if (this.isGuarded(file)) throw mustSave('cannot be checked by the hooks on Read');
    return unsaved.text;
  }

  /** Throws if the editor's next save would undo a write. */
  requireSaved(file: string): void {
    if (this.unsavedIn(file)) throw mustSave('would overwrite this change');
  }

  private isGuarded(file_path: string): boolean {
    return this.session
      .plan({ hook_event_name: 'PreToolUse', tool_name: 'Read', tool_input: { file_path } })
      .hooks.some(({ placed, reason }) => reason === 'ran' && guardKindOf(placed.hook));
  }
}

/** Rejects as the read would, so that the user is not asked about it first. */
export function requireReadable(file: string, openFiles: OpenFiles | undefined): Promise<undefined> {
  return Promise.resolve().then(() => void openFiles?.unsavedText(file));
}

function mustSave(why: string): Error {
  return new Error(`Unsaved changes in the editor ${why}. The file must first be saved or reverted.`);
}
