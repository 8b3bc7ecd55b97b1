// VS Code calls `run` inside its extension host.
const path = require('node:path');
const Mocha = require('mocha');

exports.run = async () => {
  const mocha = new Mocha({ timeout: 30_000, forbidOnly: true, forbidPending: true });
  mocha.addFile(path.join(__dirname, 'api.test.js'));
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the desktop tests failed.`);
};
