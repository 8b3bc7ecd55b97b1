import path from 'node:path';
import { findProgram, searchPath, variable, WINDOWS } from './environment';
import { powershellArguments } from './powershell';
import { BadCommand, type Job } from './runner';

/** A launch, resolved to something that the system can start. */
export interface Command {
  program: string;
  args: string[];
  argv0?: string;
  env: NodeJS.ProcessEnv;
  /** It waits for its script on descriptor 3, so it can be started before the script is known. */
  awaitsScript?: boolean;
}

const BASH_OPTIONS = ['--noprofile', '--norc', '-c'];

/**
 * A script ends with NUL, so half of one never runs. The rest hides the wait from the script: no new variable
 * or descriptor, a fresh clock and `$_`. It is a single line so that the script's line numbers start at 1.
 */
const AWAIT_SCRIPT =
  `IFS= read -r -d '' BASH_EXECUTION_STRING <&3 || exit; exec 3<&-; SECONDS=0; : "$BASH"; ` +
  'eval -- "$BASH_EXECUTION_STRING"';

/** Throws a sentence if the shell is missing. */
export function commandFor({ launch, cwd, env: added }: Job, inherited: NodeJS.ProcessEnv): Command {
  const env = { ...inherited, ...(!WINDOWS && { PWD: cwd }), ...added };
  if ('program' in launch) return { ...launch, program: programOnPath(launch.program, env), env };

  const { shell, script } = launch;
  if (shell === 'powershell') return powershell(script, env, Object.keys(added));
  if (!WINDOWS) return posixShell(script, env);

  const bash = findGitBash(inherited);
  if (!bash) throw new Error('Git Bash was not found. Install Git for Windows.');
  return { program: bash, args: [...BASH_OPTIONS, script], env };
}

/** Windows would look in the working folder first, so that a project could supply its own `node`. */
function programOnPath(name: string, env: NodeJS.ProcessEnv): string {
  if (!WINDOWS || path.basename(name) !== name) return name;
  const endings = (variable(env, 'PATHEXT') ?? '.COM;.EXE;.BAT;.CMD').split(';').filter(Boolean);
  if (path.extname(name)) endings.unshift('');
  for (const dir of searchPath(env)) {
    const found = endings.map((ending) => findProgram(name, [dir], ending)).find(Boolean);
    if (found) return found;
  }
  throw new BadCommand(`The program ${name} was not found.`);
}

function posixShell(script: string, env: NodeJS.ProcessEnv): Command {
  const dirs = searchPath(env);
  const bash = findProgram('bash', dirs);
  if (bash)
    return { program: bash, argv0: 'bash', args: [...BASH_OPTIONS, AWAIT_SCRIPT], env, awaitsScript: true };
  const sh = findProgram('sh', dirs);
  if (sh) return { program: sh, argv0: 'sh', args: ['-c', script], env };
  throw new Error('No shell was found: neither bash nor sh is on PATH.');
}

function powershell(script: string, env: NodeJS.ProcessEnv, variables: string[]): Command {
  const dirs = searchPath(env);
  const program = findProgram('pwsh', dirs) ?? findProgram('powershell', dirs);
  if (!program) throw new Error('PowerShell was not found: neither pwsh nor powershell is on PATH.');
  const { args, scriptEnv } = powershellArguments(script, variables);
  return { program, args, env: { ...env, ...scriptEnv } };
}

/** Looks beside Git and never along PATH, where bash.exe is usually the launcher of WSL. */
export function findGitBash(env: NodeJS.ProcessEnv): string | undefined {
  const git = findProgram('git', searchPath(env));
  const under = (base: string | undefined, dir: string): string[] => (base ? [path.join(base, dir)] : []);
  return findProgram('bash', [
    ...under(git, '../../bin'),
    ...under(variable(env, 'ProgramFiles'), 'Git/bin'),
    ...under(variable(env, 'LocalAppData'), 'Programs/Git/bin'),
  ]);
}
