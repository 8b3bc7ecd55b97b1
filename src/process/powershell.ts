// -EncodedCommand would make Windows PowerShell write its errors as XML.
const OPTIONS = ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-Command'];

const SETUP = [
  `$ProgressPreference = 'SilentlyContinue'`,
  '$OutputEncoding = [Text.UTF8Encoding]::new($false)',
  // This fails where there is no console.
  'try { [Console]::InputEncoding = [Console]::OutputEncoding = $OutputEncoding } catch {}',
  'try { $hooklineScript = [scriptblock]::Create($env:HOOKLINE_SCRIPT) } ' +
    "catch { [Console]::Error.WriteLine('PowerShell cannot parse the command: ' + $_.Exception.InnerException.Message); exit 1 }",
  '$env:HOOKLINE_SCRIPT = $null',
  '$hooklineSucceeded = $true',
  '$LASTEXITCODE = 0',
];

/** Without Out-Default, the exit would drop a table that is still being laid out. */
const RUN = '. $hooklineScript | Out-Default';

/** Filling `$input` uses stdin up, so `[Console]::In` gets a copy. */
const RUN_WITH_INPUT =
  '$hooklineStdin = [Console]::In.ReadToEnd(); [Console]::SetIn([IO.StringReader]::new($hooklineStdin)); ' +
  `$hooklineStdin | ${RUN}`;

/** PowerShell by itself turns every failure into 1, which would lose a child's blocking 2. */
const EXIT = 'if ($hooklineSucceeded) { exit 0 }; if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1';

/**
 * The script travels in the environment, out of reach of Windows' command-line quoting.
 * Each of `variables` is readable as `$NAME` as well as `$env:NAME`.
 */
export function powershellArguments(
  script: string,
  variables: string[],
): { args: string[]; scriptEnv: Record<string, string> } {
  const copies = variables
    .filter((name) => /^\w+$/.test(name))
    .map((name) => `try { $${name} = $env:${name} } catch {}`);
  const run = /\$input\b/i.test(script) ? RUN_WITH_INPUT : RUN;
  return {
    args: [...OPTIONS, [...SETUP, ...copies, run, EXIT].join('; ')],
    scriptEnv: { HOOKLINE_SCRIPT: `${script}\n\n$hooklineSucceeded = $?` },
  };
}
