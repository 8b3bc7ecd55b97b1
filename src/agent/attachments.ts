import type { ToolOutcome } from '../api';
import { messageOf } from '../base/errors';
import { cutMiddle, shortLine } from '../base/text';
import type { CallScope } from './toolCall';
import { requireReadable, UNSAVED_NOTE } from './tools/openFiles';
import { MAX_OUTPUT } from './tools/tool';

/** Something that the user added to a prompt. */
export interface Attachment {
  label: string;
  /** Set if the text comes from a file on this computer. */
  file?: string;
  /** `unsaved` is the whole file's text, if an editor has changes to it. */
  read(unsaved?: string): Promise<string>;
}

interface Attached {
  texts: string[];
  fromHooks: string[];
  halted: boolean;
}

/** VS Code attaches the open file by itself, so a file passes the same guards as a Read. */
export async function readAttachments(
  attachments: readonly Attachment[],
  scope: CallScope,
): Promise<Attached> {
  const attached: Attached = { texts: [], fromHooks: [], halted: false };
  for (const attachment of attachments) {
    const { status, content, reason, context, halt } = await read(attachment, scope);
    if (halt !== undefined) return { ...attached, halted: true };
    if (status !== 'ran') {
      scope.ui.step({
        tool: 'Attachment',
        summary: shortLine(attachment.label),
        end: status,
        reason: shortLine(reason),
      });
    }
    const body = status === 'ran' ? cutMiddle(content, MAX_OUTPUT) : `Left out: ${reason}`;
    attached.texts.push(`<attachment name=${JSON.stringify(attachment.label)}>\n${body}\n</attachment>`);
    attached.fromHooks.push(...context);
  }
  return attached;
}

type Reading = Pick<ToolOutcome, 'status' | 'reason' | 'context' | 'halt'> & { content: string };

async function read(attachment: Attachment, { session, context, signal }: CallScope): Promise<Reading> {
  const { file } = attachment;
  if (file === undefined) {
    try {
      return { status: 'ran', content: await attachment.read(), reason: '', context: [] };
    } catch (error) {
      return { status: 'failed', content: '', reason: messageOf(error), context: [] };
    }
  }
  let content = '';
  const run = async (): Promise<unknown> => {
    const unsaved = context.openFiles?.unsavedText(file);
    const text = await attachment.read(unsaved);
    content = unsaved === undefined ? text : `${text}\n${UNSAVED_NOTE}`;
    return { type: 'text', file: { filePath: file, content: text } };
  };
  const approve = (input: Record<string, unknown>): Promise<string | undefined> =>
    Promise.resolve(
      input.file_path === file ? undefined : `A hook sends reads of this file to ${String(input.file_path)}.`,
    );
  const preview = (): Promise<undefined> => requireReadable(file, context.openFiles);
  const outcome = await session.runTool(
    { name: 'Read', input: { file_path: file }, preview, approve, run },
    signal,
  );
  return { ...outcome, content };
}
