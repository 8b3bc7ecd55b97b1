import * as vscode from 'vscode';
import type { Attachment } from '../../agent/attachments';
import { readTextFile } from '../../agent/tools/textFile';
import type { Tool } from '../../agent/tools/tool';
import { isRecord } from '../../base/values';
import { mcpHookName } from '../../hooks/match/mcpNames';
import { tokenOf } from '../cancellation';
import { MANAGE_HOOKS_TOOL } from '../manageHooks';

/** The files, selections and texts that came with a prompt. */
export function attachmentsOf({ references }: vscode.ChatRequest): Attachment[] {
  // VS Code lists them last first.
  return references.toReversed().map(({ id, value, modelDescription }) => {
    if (value instanceof vscode.Uri) return fromDocument(value);
    if (value instanceof vscode.Location) return fromDocument(value.uri, value.range);
    const read = (): Promise<string> =>
      typeof value === 'string'
        ? Promise.resolve(value)
        : Promise.reject(new Error('Only text can be attached.'));
    return { label: modelDescription ?? id, read };
  });
}

function fromDocument(uri: vscode.Uri, range?: vscode.Range): Attachment {
  const file = uri.scheme === 'file' ? uri.fsPath : undefined;
  const lines = range ? `, lines ${range.start.line + 1}-${range.end.line + 1}` : '';
  return {
    label: (file ?? uri.toString()) + lines,
    file,
    async read(unsaved) {
      if (file !== undefined && !range) {
        if (unsaved !== undefined) return unsaved;
        if ((await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory)
          return 'This is a folder.';
        // The editor's copy can lag behind the disk, so it serves only for what Read cannot take.
        const saved = await readTextFile(file).catch(() => undefined);
        if (saved) return saved.text;
      }
      return (await vscode.workspace.openTextDocument(uri)).getText(range);
    },
  };
}

/** The tools of other extensions and MCP servers that the user has attached anywhere in this chat. */
export function attachedTools(request: vscode.ChatRequest, { history }: vscode.ChatContext): Tool[] {
  const turns = [request, ...history.filter((turn) => turn instanceof vscode.ChatRequestTurn)];
  const names = new Set(turns.flatMap(({ toolReferences }) => toolReferences.map(({ name }) => name)));
  // `@hookline` has that one built in.
  names.delete(MANAGE_HOOKS_TOOL);
  return vscode.lm.tools
    .filter(({ name }) => names.has(name))
    .map((tool) => adaptTool(tool, request.toolInvocationToken));
}

function adaptTool(
  {
    name,
    description,
    inputSchema = { type: 'object', properties: {} },
  }: vscode.LanguageModelToolInformation,
  toolInvocationToken: vscode.ChatParticipantToolToken,
): Tool {
  return {
    name,
    hookName: mcpHookName(name),
    description,
    inputSchema,
    prepare(input) {
      if (!isRecord(input)) throw new Error(`The input of ${name} must be an object.`);
      return {
        input,
        summary: JSON.stringify(input),
        effect: { kind: 'external', tool: name },
        preview: () => Promise.resolve({ language: 'json', text: JSON.stringify(input, null, 2) }),
        async run(signal) {
          const cancellation = tokenOf(signal);
          try {
            const { content } = await vscode.lm.invokeTool(
              name,
              { input, toolInvocationToken },
              cancellation.token,
            );
            const texts = content.map((part) =>
              part instanceof vscode.LanguageModelTextPart ? part.value : textInside(part),
            );
            return {
              text: texts.join('\n'),
              response: { content: texts.map((text) => ({ type: 'text', text })) },
            };
          } finally {
            cancellation.dispose();
          }
        },
      };
    },
  };
}

/** Some tools answer with a tree of prompt elements, whose leaves have `text`. */
function textInside(part: unknown): string {
  if (typeof part !== 'object' || part === null || ArrayBuffer.isView(part)) return '';
  if ('text' in part && typeof part.text === 'string') return part.text;
  return Object.values(part instanceof vscode.LanguageModelPromptTsxPart ? [part.value] : part)
    .map(textInside)
    .join('');
}
