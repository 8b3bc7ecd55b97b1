// Formats the edited file with the project's own Prettier.
const { readFileSync, writeFileSync } = require('node:fs');
const prettier = require('prettier');

async function format(filepath) {
  const { ignored, inferredParser } = await prettier.getFileInfo(filepath, { ignorePath: '.prettierignore' });
  if (ignored || !inferredParser) return;
  const options = { ...(await prettier.resolveConfig(filepath)), filepath };
  writeFileSync(filepath, await prettier.format(readFileSync(filepath, 'utf8'), options));
}

// Exit code 2 tells the model, which can then fix its syntax error.
format(JSON.parse(readFileSync(0, 'utf8')).tool_input.file_path).catch((error) => {
  console.error(error.message);
  process.exit(2);
});
