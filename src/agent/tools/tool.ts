import path from 'node:path';
import type { ToolInput } from '../../api';
import { isInside } from '../../base/paths';
import type { RuleSet } from '../../hooks/match/rules';
import type { Runner } from '../../process/runner';
import type { ToolSpec } from '../model';
import type { Question } from '../ui';
import { filledText } from './defineTool';
import type { OpenFiles } from './openFiles';
import type { SeenFiles } from './textFile';

/** The most characters of one result that the model gets. */
export const MAX_OUTPUT = 40_000;

export interface Tool<Context = ToolContext> extends ToolSpec {
  /** The `tool_name` that hooks see, where it differs from the model's name for it. */
  hookName?: string;
  /** Further names under which guards may know it. They are guesses, so those guards cannot allow. */
  otherHookNames?(): string[];
  /** Validates and normalises the input, and touches nothing. Throws a message for the model. */
  prepare(input: unknown, context: Context): Action;
}

export interface ToolContext {
  cwd: string;
  home: string;
  runner: Pick<Runner, 'run'>;
  envFile: string;
  searchScript: string;
  /** The chat's rules, whose files a search leaves out. */
  rules: () => RuleSet[];
  seen: SeenFiles;
  /** Absent where there is no editor. */
  openFiles?: OpenFiles;
}

/** One valid call, ready to be approved and run. */
export interface Action {
  /** What hooks get as `tool_input`. */
  input: ToolInput;
  summary: string;
  effect: Effect;
  /** What to show when approval is needed. Rejects if running would fail too. */
  preview?(): Promise<Question['code']>;
  /** A question of the tool's own, put in every access mode. Gives the reason for a refusal. */
  confirm?(signal: AbortSignal): Promise<string | undefined>;
  run(signal: AbortSignal): Promise<ToolResult>;
}

/** What approval is about. Paths are absolute. */
export type Effect =
  /** `hooks` is a change to a hooks file, which the action confirms itself. */
  | { kind: 'none' | 'hooks' }
  | { kind: 'external'; tool: string }
  | { kind: 'read' | 'edit'; path: string }
  | { kind: 'command'; command: string };

export interface ToolResult {
  /** What hooks get as `tool_response`. */
  response: unknown;
  /** What the model reads. */
  text: string;
}

export const FILE_PATH = filledText('Path of the file: absolute, or relative to the working directory.');

export function shortPath(file: string, { cwd }: Pick<ToolContext, 'cwd'>): string {
  return isInside(cwd, file) ? path.relative(cwd, file) || '.' : file;
}
