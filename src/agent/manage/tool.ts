import * as v from 'valibot';
import type { HookFields } from '../../hooks/edit';
import { EVENTS } from '../../hooks/events';
import { WINDOWS } from '../../process/environment';
import { amount, defineTool, flag, text } from '../tools/defineTool';
import type { Tool } from '../tools/tool';
import type { Choice, HookManager, Proposal } from './manager';

/** A question must be able to show the command whole. */
const MAX_COMMAND_CHARS = 2000;

const PURPOSE = `Lists, adds, changes and removes the user's hooks: commands that run on chat events. It is the only way to change them, and the user approves each change. List first to get a hook's id.
A hook reads the event as JSON on stdin (tool_name, tool_input.command, tool_input.file_path, prompt). To block, it prints a reason to stderr and exits with 2; exit 1 does not block. No environment variable holds the file or the command. For example, to block force pushes: event PreToolUse, matcher Bash, if "Bash(git push *--force*)", and a command that blocks.`;

const BASH = `commands run in bash, where "$CLAUDE_PROJECT_DIR" is the project folder and this blocks: echo 'No force pushes' >&2; exit 2`;
const POWERSHELL = `commands run in PowerShell, not bash, where "$env:CLAUDE_PROJECT_DIR" is the project folder and this blocks: [Console]::Error.WriteLine('No force pushes'); exit 2`;

/** Other agents read the extension's manifest, which is the same on every system. */
export const PORTABLE_DESCRIPTION = `${PURPOSE}
On Linux and macOS, ${BASH}
On Windows, ${POWERSHELL}
The list says which holds here.`;

function choice<const T extends readonly string[]>(
  options: T,
  description: string,
): v.GenericSchema<T[number]> {
  return v.pipe(v.picklist(options), v.description(description));
}

const FIELDS = {
  action: choice(
    ['list', 'add', 'change', 'remove'],
    'What to do. A change keeps the fields that are left out.',
  ),
  scope: v.optional(
    choice(['folder', 'personal'], 'folder (the default) is this project; personal is every project.'),
  ),
  id: v.optional(text("For change and remove: the hook's id, from list.")),
  event: v.optional(text(`One of ${EVENTS.join(', ')}.`)),
  matcher: v.optional(
    text('Tool names such as Edit|Write, never a command or a path. Empty for every call.'),
  ),
  if: v.optional(
    text('One rule that the call must fit, such as Bash(git push *) or Edit(*.ts). Empty for none.'),
  ),
  command: v.optional(
    v.pipe(
      text("The command, written for this system's shell."),
      v.maxLength(MAX_COMMAND_CHARS, 'is too long: put it in a script'),
    ),
  ),
  timeout: v.optional(amount('In seconds.', 1)),
  statusMessage: v.optional(text('Shown while the hook runs.')),
  async: v.optional(flag('Run in the background. Such a hook cannot block.')),
  onFailure: v.optional(
    choice(['continue', 'block'], 'block makes a crash or a timeout of the hook block the step.'),
  ),
};

export const MANAGE_HOOKS = 'ManageHooks';

/** The one tool for changing hooks, in `@hookline` and in other agents. `ask` gives undefined for a refusal. */
export function manageHooks(
  manager: HookManager,
  ask: (proposal: Proposal) => Promise<Choice | undefined>,
  isWindows = WINDOWS,
): Tool<unknown> {
  const shell = `On this system, ${isWindows ? POWERSHELL : BASH}`;
  return defineTool({
    name: MANAGE_HOOKS,
    description: `${PURPOSE}\n${shell}`,
    fields: FIELDS,
    prepare(input) {
      const { action, scope, id = '', ...given } = input;
      const summary = [action, input.event, input.matcher].filter(Boolean).join(' ');
      const result = (message: string): { text: string; response: object } => ({
        text: message,
        response: { message },
      });
      if (action === 'list')
        return {
          input,
          summary,
          effect: { kind: 'none' },
          run: () => Promise.resolve(result(`${manager.list()}\n\n${shell}`)),
        };

      const propose = (): Promise<Proposal> =>
        manager.propose(scope, { action, id, fields: withEmptyRemoved(given) });
      let approved = (): Promise<string> => Promise.reject(new Error('The change was not approved.'));
      return {
        input,
        summary,
        effect: { kind: 'hooks' },
        // The diff is left to the tool's own question, which always follows.
        preview: () => propose().then(() => undefined),
        async confirm() {
          const proposal = await propose();
          const answer = await ask(proposal);
          if (!answer) return 'The user refused this change.';
          approved = () => proposal.apply(answer);
          return undefined;
        },
        run: async () => result(await approved()),
      };
    },
  });
}

function withEmptyRemoved(fields: HookFields): HookFields {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name,
      value === '' && name !== 'matcher' ? undefined : value,
    ]),
  );
}
