export const HELP = `Usage: hookline <command> [options]

  list [--folder DIR] [--json]
      Shows every hook in full, with each group's trust and fingerprint.

  check [FILE...] [--json]
      Reports problems in hook files and runs nothing. Exits with 1 on an error.
      Without FILE: the working directory's files, and your own hooks.

  fire [--folder DIR] [--access read-only|ask|full] [--trust FINGERPRINT] [--json]
      Reads one event as JSON on stdin and runs its hooks.
      Exits with 0 to proceed or allow, 2 to block or halt, 3 to ask.

  relay copilot
      Answers one of Copilot's hook events. "Hookline: Connect Copilot" sets it up.

Options:
  --folder DIR         The project folder. Default: the working directory.
  --access MODE        Default: ask. With full, the folder's untrusted hooks run.
  --trust FINGERPRINT  Trusts a group from "list" for this call only. May repeat.
  --json               Prints one JSON object.
  -h, --help           Prints this text.
  --version            Prints the version.`;
