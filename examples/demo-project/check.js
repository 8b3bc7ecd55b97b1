// The project's test: every language needs a greeting.
const greetings = require('./greetings.json');

for (const [language, greeting] of Object.entries(greetings)) {
  if (greeting) continue;
  console.error(`greetings.json: the greeting for "${language}" is empty.`);
  process.exitCode = 1;
}
