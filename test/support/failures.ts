// Nine ways in which hooks fail, each with the noise that real ones bury the cause in.
const script = (text) => `#!/bin/sh\n${text}\n`;
const LOG = 'for i in $(seq 60); do echo "[info] checking part $i of the project" >&2; done';

/** A failure's `script` is saved as `name`, and is executable unless it has a `mode`. */
export const FAILURES = [
  { name: 'missing.sh', cause: /missing\.sh.*(not found|No such file|does not exist)/ },
  {
    name: 'unexecutable.sh',
    script: script('exit 0'),
    mode: 0o644,
    cause: /Permission denied|not executable/,
  },
  {
    name: 'crlf.sh',
    script: '#!/bin/sh\r\nexit 0\r\n',
    cause: /not found|bad interpreter|No such file|cannot execute/,
  },
  {
    name: 'no-program.sh',
    script: script(`${LOG}; no-such-jq .tool_input`),
    cause: /no-such-jq: (command )?not found/,
  },
  { name: 'broken-json.sh', script: script(`${LOG}; echo '{"decision": "block",'`), cause: /JSON/ },
  {
    name: 'traceback.js',
    script:
      '#!/usr/bin/env node\nError.stackTraceLimit = 99;\nconst deep = (n) => (n ? deep(n - 1) : null.tool_input);\ndeep(90);\n',
    cause: /TypeError: Cannot read properties of null/,
  },
  {
    name: 'on-stdout.sh',
    script: script('echo "Error: policy.yml has no rules"; echo "warning: --old is deprecated" >&2; exit 1'),
    cause: /policy\.yml has no rules/,
  },
  { name: 'slow.sh', script: script(`${LOG}; sleep 30`), timeout: 0.5, cause: /Timed out/i },
  { name: 'killed.sh', script: script(`${LOG}; kill -KILL $$`), cause: /SIGKILL|Killed/ },
];
