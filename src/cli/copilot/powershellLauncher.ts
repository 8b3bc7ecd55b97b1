import {
  brokenAnswer,
  extensionStem,
  relayEnvironment,
  relayPath,
  uninstalledAnswer,
  type Installation,
} from './installation';

/** What Copilot runs on Windows. Beside the start of PowerShell, skipping Node.js would save little. */
export function powershellCommand(event: string, installation: Installation): string {
  const { stem, wildcard } = extensionStem(installation);
  const variables = Object.entries(relayEnvironment(installation)).map(
    ([name, value]) => `$env:${name} = ${quote(value)}`,
  );
  const run = [
    '$OutputEncoding = [Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new()',
    ...variables,
    `$runtime = ${quote(installation.runtime)}`,
    "if (-not (Test-Path -LiteralPath $runtime)) { $runtime = 'node' }",
    // Piping the output on makes PowerShell wait for a windowed program such as Code.exe.
    `[Console]::In.ReadToEnd() | & $runtime ${quote(relayPath(installation, 'cli.js'))} relay copilot | Write-Output`,
    'if ($LASTEXITCODE -ne 0) { throw }',
  ];
  return [
    `$manifest = [WildcardPattern]::Escape(${quote(stem)}) + ${quote(`${wildcard}/package.json`)}`,
    `if (-not (Test-Path $manifest)) { ${quote(uninstalledAnswer(event, installation))}; exit 0 }`,
    `try { ${run.join('; ')} } catch { ${quote(brokenAnswer(event, installation))} }`,
    'exit 0',
  ].join('; ');
}

/** PowerShell takes typographic quotes for quotes too. */
function quote(text: string): string {
  return `'${text.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
}
