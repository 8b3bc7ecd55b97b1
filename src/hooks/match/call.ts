import type { ToolInput } from '../../api';
import { absolutePath } from '../../base/paths';
import type { ToolEvent } from '../events';
import { expandBraces } from '../shell/expand';
import { filesNamedBy, filesPickedBy } from '../shell/files';
import { powerShellAsBash } from '../shell/hookLine';
import { parseShell, type ShellLine } from '../shell/line';
import { type Steps, stepsOf } from '../shell/steps';
import { CommandLine, commandPlainlyFits } from './commandRule';
import type { Fit } from './fit';
import { searchesIn } from './listedFiles';
import { type Bases, pathPattern, type Starts } from './pathRule';
import { namesTool, patternOf, type Rule } from './rule';
import { grepSearch, type Search, type Searches, withListings } from './search';
import { Disk, pathsOf, type Target } from './targets';
import { fits } from './wildcard';

/** Parsing holds up the editor, so a longer line is not read. */
const MAX_PARSED_CHARS = 256 * 1024;

export const SHELL_TOOLS = ['Bash', 'PowerShell'];
export const SEARCH_TOOLS = ['Glob', 'Grep'];
export const EDIT_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];

const PATH_FIELDS = new Map([
  ...['Read', ...EDIT_TOOLS].map((tool) => [tool, 'file_path'] as const),
  ...SEARCH_TOOLS.map((tool) => [tool, 'path'] as const),
  ['NotebookEdit', 'notebook_path'],
]);

const LEAVES_FOLDER = /\.\.|(^|[{,])([/\\~]|\w:)/;

const calls = new WeakMap<ToolEvent, Call>();

/** The same for all the rules and hooks that look at an event. */
export function callOf(event: ToolEvent, bases: Bases): Call {
  const known = calls.get(event);
  if (known?.input === event.tool_input && known.bases === bases) return known;
  const call = new Call(event.tool_name, event.tool_input, bases);
  calls.set(event, call);
  return call;
}

/** One tool call, with what is costly to work out about it done once. */
export class Call {
  readonly command?: string;
  readonly file?: string;
  private readonly disk = new Disk();
  private readonly known: {
    parsed?: ShellLine;
    line?: CommandLine;
    targets?: Target[];
    searches?: Searches;
  } = {};

  constructor(
    readonly tool: string,
    readonly input: ToolInput,
    readonly bases: Bases,
  ) {
    // A tool ignores fields that are not its own, so a stray one must not change what the call is taken to do.
    const field = PATH_FIELDS.get(tool);
    this.command = field ? undefined : textOf(input.command);
    if (!SHELL_TOOLS.includes(tool))
      this.file = textOf(field ? input[field] : (input.file_path ?? input.notebook_path ?? input.path));
  }

  /** Whether a hook's `if` fits. Its paths start from any of `roots`. */
  fits(rule: Rule, roots: readonly string[] = [this.bases.cwd]): Fit {
    if (!namesTool(rule.tool, this.tool)) return false;
    const pattern = patternOf(rule);
    if (!pattern) return true;
    return (
      this.inputFits(pattern, this.startsAt(roots)) ?? { doubt: 'the pattern says nothing about this input' }
    );
  }

  /** Undefined if the pattern cannot be held to this input. */
  inputFits(pattern: string, starts: Starts): Fit | undefined {
    const namesFiles = this.file !== undefined || SEARCH_TOOLS.includes(this.tool);
    if (namesFiles && this.targets.flatMap(pathsOf).some((file) => pathFits(pattern, file, starts)))
      return true;
    if (this.command !== undefined) return this.line.fits(pattern);
    return namesFiles ? false : fieldFits(pattern, this.input);
  }

  /** Stricter than `fits`: nothing that the call does is left out by the rule. */
  plainlyFits(rule: Rule, roots: readonly string[] = [this.bases.cwd]): boolean {
    if (!namesTool(rule.tool, this.tool)) return false;
    const pattern = patternOf(rule);
    // `Bash()` is an unfinished rule, not a wide one.
    if (!pattern) return rule.pattern !== '';
    if (this.command !== undefined)
      return this.file === undefined && commandPlainlyFits(pattern, this.command, this.parsed);
    if (this.file === undefined) return domainFits(pattern, this.input) === true;
    const glob = this.tool === 'Glob' ? this.input.pattern : this.input.glob;
    if (LEAVES_FOLDER.test(textOf(glob) ?? '')) return false;
    return this.disk
      .routesTo(absolutePath(this.file, this.bases))
      .every((route) => pathFits(pattern, route, this.startsAt(roots)));
  }

  /** Stricter than `contains`: the text starts every command, or is part of the file's path. */
  plainlyContains(text: string): boolean {
    const { command, file } = this;
    if (command !== undefined) return commandPlainlyFits(`${text}*`, command, this.parsed);
    return file === undefined ? this.contains(text) : absolutePath(file, this.bases).includes(text);
  }

  contains(text: string): boolean {
    const holds = (value: unknown): boolean =>
      typeof value === 'object' && value !== null
        ? Object.values(value).some(holds)
        : String(value).includes(text);
    return holds(this.input);
  }

  get line(): CommandLine {
    return (this.known.line ??= new CommandLine(this.command ?? '', this.readSteps(), this.bases.home));
  }

  /** The files that it names. */
  get targets(): Target[] {
    return (this.known.targets ??= SHELL_TOOLS.includes(this.tool)
      ? filesNamedBy(this.line.reading.steps).flatMap((file) => this.disk.targetsOf(file))
      : [...this.fileTargets(), ...this.globTargets()]);
  }

  get searches(): Searches {
    return (this.known.searches ??= withListings(this.readSearches()));
  }

  /** Why a shell line may name more files than those, as the end of a sentence. */
  get unseen(): string | undefined {
    return this.disk.isExhausted ? 'the line names too many files to check' : this.line.reading.unreadable;
  }

  private get parsed(): ShellLine {
    const { command = '' } = this;
    return (this.known.parsed ??=
      command.length > MAX_PARSED_CHARS
        ? { commands: [], nodes: [], error: 'it is too long' }
        : parseShell(command));
  }

  private readSteps(): Steps {
    const { command = '', bases } = this;
    if (command.length > MAX_PARSED_CHARS) return { steps: [], unreadable: 'the line is too long to read' };
    const asBash = stepsOf(this.parsed, command.length, bases);
    // On Windows a Bash call may go to either shell, so both readings count.
    const other =
      this.tool === 'PowerShell' || process.platform === 'win32' ? powerShellAsBash(command) : command;
    if (other === command) return asBash;
    const { steps, unreadable } = stepsOf(parseShell(other), other.length, bases);
    return { steps: asBash.steps.concat(steps), unreadable: unreadable && asBash.unreadable };
  }

  private readSearches(): Iterable<Search> {
    if (SHELL_TOOLS.includes(this.tool)) return searchesIn(this.line.reading.steps, this.disk);
    if (this.tool !== 'Grep' || this.bases.filtersSearches) return [];
    return grepSearch(this.input, absolutePath(this.file ?? '', this.bases), this.bases.cwd);
  }

  private fileTargets(): Target[] {
    if (this.file === undefined) return [];
    const [writes, whole] = [EDIT_TOOLS.includes(this.tool), SEARCH_TOOLS.includes(this.tool)];
    return this.disk
      .routesTo(absolutePath(this.file, this.bases))
      .map((route) => ({ path: route, writes, whole }));
  }

  private globTargets(): Target[] {
    const glob = this.tool === 'Grep' ? textOf(this.input.glob) : undefined;
    if (!glob || glob.startsWith('!')) return [];
    const folders = [absolutePath(this.file ?? '', this.bases)];
    return filesPickedBy(glob).flatMap((file) => this.disk.targetsOf({ ...file, folders }));
  }

  private startsAt(roots: readonly string[]): Starts {
    return { roots, anchors: roots, home: this.bases.home };
  }
}

function pathFits(pattern: string, file: string, starts: Starts): boolean {
  return expandBraces(pattern).some((choice) => pathPattern(choice).matches(file, starts));
}

/** `domain:host`, `field:value`, or the value of any field. */
function fieldFits(pattern: string, input: ToolInput): Fit | undefined {
  if (pattern.startsWith('domain:')) return domainFits(pattern, input);
  const [, field = '', wanted = ''] = /^(\w+):(.*)$/s.exec(pattern) ?? [];
  if (Object.hasOwn(input, field))
    return fits(wanted.trim().split('*'), textOf(input[field]) ?? JSON.stringify(input[field]) ?? '');
  const pieces = pattern.replace(/:\*$/, '*').split('*');
  return Object.values(input).some((value) => typeof value === 'string' && fits(pieces, value)) || undefined;
}

function domainFits(pattern: string, input: ToolInput): Fit | undefined {
  const url = textOf(input.url);
  if (url === undefined || !pattern.startsWith('domain:')) return undefined;
  const full = url.includes('://') ? url : `https://${url}`;
  if (!URL.canParse(full)) return { doubt: 'the address cannot be read' };
  const host = new URL(full).hostname.replace(/\.$/, '');
  return fits(pattern.slice('domain:'.length).trim().toLowerCase().split('*'), host);
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
