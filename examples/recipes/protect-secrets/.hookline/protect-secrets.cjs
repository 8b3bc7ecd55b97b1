// Blocks any call that names a .env file, a private key or the .ssh folder. .env.example is fine.
const SECRET = /(^|[\s/\\'"=<>])(\.env(?!\.example)(\.\w+)*|\.ssh|[\w.-]+\.pem)($|[\s/\\'";|&)])/;

const { file_path, path, command } = JSON.parse(require('node:fs').readFileSync(0, 'utf8')).tool_input;
if ([file_path, path, command].some((text) => SECRET.test(text ?? ''))) {
  console.error('That file holds secrets. Ask the user for what you need from it.');
  process.exit(2);
}
