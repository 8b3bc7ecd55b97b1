// A guard: exit code 2 blocks the step, and stderr tells the model why.
const { readFileSync } = require('node:fs');

const { tool_input: input } = JSON.parse(readFileSync(0, 'utf8'));

if (/(?<![\w.-])\.env\b/i.test(input.file_path ?? input.command ?? '')) {
  console.error('.env holds secrets, so it is off limits.');
  process.exitCode = 2;
}
