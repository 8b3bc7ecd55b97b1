import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../base/errors';
import { FileCache } from '../../base/fileCache';
import { isInside } from '../../base/paths';
import { uniqueBy } from '../../base/values';
import { commandLine, type Hook } from '../hook';
import { lineOfHook } from '../shell/hookLine';
import { programName } from '../shell/line';
import { type StartedScript, startedScripts } from '../shell/scripts';
import { type Code, codeFrom } from './code';
import { type Finding, type Site, warningOn } from './finding';

const MAX_SCRIPTS = 50;
const MAX_SCRIPT_BYTES = 256 * 1024;
/** Stands in for a project that is not known, so that its scripts can be left out. */
const NOWHERE = path.resolve('/unknown');
const NO_PROJECT = path.join(NOWHERE, 'deep/enough/for/parent/folders');
/** What Node and Windows add to a name by themselves. */
const IMPLIED_EXTENSIONS = ['.js', '.exe', '.cmd', '.bat'];
const KNOWN_FOLDER = /CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|\bHOME\b|\bPWD\b|--show-toplevel/;
/** Left in a path, it is filled in later, or another check says why it is not. */
const PLACEHOLDER = /\$\{?(?:CLAUDE_|user_config\.)/;

export interface ScriptCode extends Code {
  fileName: string;
  /** With the carriage return, if it ends in one. */
  firstLine: string;
}

/** A script that a hook starts. It has no `code` if it cannot be read as text. */
interface Script extends StartedScript {
  code?: ScriptCode;
}

const codeCache = new FileCache(MAX_SCRIPT_BYTES, (content, file): ScriptCode | undefined => {
  if (content.kind !== 'read' || content.bytes.includes(0)) return undefined;
  const [fileName, source] = [path.basename(file), content.bytes.toString()];
  return { ...codeFrom(`The script ${fileName}`, source), fileName, firstLine: source.split('\n', 1).join() };
});

export function scriptsAt(hook: Hook, { folders, home, pluginRoot }: Site): Script[] {
  const scripts = (folders.length > 0 ? folders : [NO_PROJECT])
    .flatMap((cwd) => startedScripts(hook, { cwd, home, pluginRoot }))
    .filter((script) => !isInside(NOWHERE, script.path) && !PLACEHOLDER.test(script.path));
  return uniqueBy(scripts, (script) => script.path)
    .slice(0, MAX_SCRIPTS)
    .map((script) => ({ ...script, code: codeCache.get(script.path) }));
}

export function checkScripts(hook: Hook, scripts: Script[]): Finding[] {
  return scripts.flatMap((script) => {
    const unfit = encodingFaultOf(script);
    if (unfit) return [warningOn(hook, 'command', `The script ${script.path} ${unfit}.`)];
    const fault = script.guessed ? undefined : faultOf(script);
    if (!fault || isProvidedFor(hook, script) || movesToUnknownFolder(hook)) return [];
    return [warningOn(hook, 'command', `The script ${script.path} ${fault}.`)];
  });
}

/** What a Windows editor leaves in a file, and other systems take for a part of its commands. */
function encodingFaultOf({ direct, code }: Script): string | undefined {
  if (!code || process.platform === 'win32') return undefined;
  const { fileName, firstLine } = code;
  if (direct && firstLine.startsWith('\ufeff#!'))
    return 'has a byte order mark, which hides its "#!" line. Save it as UTF-8 without one';
  if (!firstLine.endsWith('\r')) return undefined;
  const isShell = /\.(ba|z)?sh$/.test(fileName) || /^#!.*\b(ba|z|da)?sh\b/.test(firstLine);
  return isShell || (direct && firstLine.startsWith('#!'))
    ? 'has Windows line endings (CRLF), so it does not run as written. Save it with LF'
    : undefined;
}

function faultOf({ path: file, direct }: StartedScript): string | undefined {
  const error = accessError(file, direct ? constants.X_OK : constants.F_OK);
  if (error === 'EACCES' && direct) return 'is not executable. Run chmod +x on it';
  if (error !== 'ENOENT' && error !== 'ENOTDIR') return undefined;
  return IMPLIED_EXTENSIONS.every((extension) => accessError(file + extension, constants.F_OK))
    ? 'does not exist'
    : undefined;
}

function accessError(file: string, mode: number): string | undefined {
  try {
    accessSync(file, mode);
    return undefined;
  } catch (error) {
    return codeOf(error);
  }
}

/** Whether the command tests for the script or its folder, or names it again to fetch or build it. */
function isProvidedFor(hook: Hook, script: StartedScript): boolean {
  const text = commandLine(hook);
  if (text.split(path.basename(script.path)).length > 2) return true;
  const segments = script.path.split(path.sep);
  const tests = text.matchAll(/(?:(?:\[|\btest) +(?:! +)?-[defrsx]|\bcommand -v|\bTest-Path) +([^\s;]+)/g);
  return [...tests].some(([, operand = '']) => {
    const name = path.basename(operand.replace(/["']/g, ''));
    return name.startsWith('$') || segments.includes(name);
  });
}

function movesToUnknownFolder(hook: Hook): boolean {
  return lineOfHook(hook).commands.some(({ words }) =>
    /^(cd|pushd)$/.test(programName(words[0]))
      ? words.some(({ literal, text }) => !literal && !KNOWN_FOLDER.test(text))
      : words.some(({ value }) => /^--(directory|cwd|chdir)\b/.test(value)),
  );
}
