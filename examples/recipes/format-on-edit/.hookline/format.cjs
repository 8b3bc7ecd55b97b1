// Formats the edited file with the project's own Prettier.
const { existsSync, readFileSync, realpathSync, writeFileSync } = require('node:fs');
const path = require('node:path');

let prettier;
try {
  prettier = require('prettier');
} catch {
  console.error('Prettier is not installed. Run: npm install --save-dev prettier');
  process.exit(1);
}

async function format(file) {
  // A patch may have deleted the file, and one outside the project has its own style.
  if (!existsSync(file)) return;
  const filepath = realpathSync.native(file);
  if (!filepath.startsWith(realpathSync.native('.') + path.sep)) return;
  for (const ignorePath of ['.gitignore', '.prettierignore']) {
    const { ignored, inferredParser } = await prettier.getFileInfo(filepath, { ignorePath });
    if (ignored || !inferredParser) return;
  }
  const options = { ...(await prettier.resolveConfig(filepath)), filepath };
  writeFileSync(filepath, await prettier.format(readFileSync(filepath, 'utf8'), options));
}

// Exit code 2 tells the model, which can then fix its syntax error.
format(JSON.parse(readFileSync(0, 'utf8')).tool_input.file_path).catch((error) => {
  console.error(error.message);
  process.exit(2);
});
