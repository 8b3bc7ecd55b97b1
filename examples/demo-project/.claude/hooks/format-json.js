// A formatter: the edit is already on disk when PostToolUse fires.
const { readFileSync, writeFileSync } = require('node:fs');

const file = JSON.parse(readFileSync(0, 'utf8')).tool_input.file_path;

if (file.endsWith('.json')) {
  try {
    writeFileSync(file, `${JSON.stringify(JSON.parse(readFileSync(file, 'utf8')), null, 2)}\n`);
  } catch (error) {
    console.error(`Could not format ${file}: ${error.message}`);
    process.exitCode = 2;
  }
}
