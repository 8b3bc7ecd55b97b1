// All that is known about common programs. Lists of names and options are separated by spaces.
import { getOrAdd } from '../../base/values';

export interface Program {
  /** The name that it also goes by: `pip` for `pip3`. */
  called?: string;
  /** Options that take the next word as their value. */
  valued?: string;
  /** Options that take the next two. */
  paired?: string;
  /** Options whose value is a folder that it moves to first. */
  chdir?: string;
  /** Groups of options that mean the same. One that starts with a subcommand holds only for that. */
  synonyms?: string[];
  /** Its options are words behind one dash, not bundles of letters. */
  wordOptions?: boolean;

  /** It runs the rest of its arguments as a command, after this many operands. */
  wraps?: number;
  /** Options with which it only looks that command up. */
  inert?: string;
  /** Like `wraps`, for commands that rules see but whose scripts are not watched. */
  carries?: number;
  /** Options followed by a command, which ends at `;` or `+`. */
  execs?: string;
  /** Options followed by a shell line. `true` if its operands are one. */
  evaluates?: string | true;
  /** The subcommands with which it finds a program or a script and runs it. `true` if it needs none. */
  launches?: string | true;
  /** It tries an unknown subcommand as a program or a script. */
  launchesAny?: boolean;
  interpreter?: Interpreter;
  /** What it prints for `eval` only sets up the shell. */
  printsSetup?: boolean;

  /** What it does to the files that its operands name. A copy or a move writes the last. */
  files?: FileAction;
  /** The same, for each list of subcommands. */
  subcommands?: Record<string, FileAction>;
  /** It never goes into a folder that it is given. */
  flat?: boolean;
  /** It prints no line of the files that it reads. */
  quiet?: boolean;
  /** Its first operand is a pattern or a program, unless one of these options gives that. */
  textUnless?: string;
  /** Subcommands that may be left out, and stand before that operand. */
  optionalVerbs?: string;
  /** Options with which it writes the files that it would only read. */
  inPlace?: string;
  /** Options whose value is a file that it reads. */
  input?: string;
  /** Options whose value is a glob of files to read. */
  globs?: string;
  /** It searches folders: always, with or without hidden files; only with `-r`; or as git does. */
  searches?: 'always' | 'unless hidden' | 'if told' | 'repository';
  /** Options with which a search follows the links that it meets. */
  follows?: string;
  /** Options whose value is one of ripgrep's file types. */
  types?: string;
  /** Given a pipe and no path, it searches only the pipe. */
  filters?: boolean;
  /** How it reads a pattern unless an option says otherwise, if not as an extended regular expression. */
  syntax?: 'basic' | 'fixed';
  /** Options whose value is a file that it writes. */
  output?: string;
  /** Options whose value is the folder to copy or move into. */
  into?: string;
}

/** `list` only prints their names, which another command may then use. */
export type FileAction = 'read' | 'write' | 'copy' | 'move' | 'list';

/** How a program that runs code takes its arguments. */
export interface Interpreter {
  /** Its inline code can be read as a shell line. */
  shell?: boolean;
  /** Options followed by code to run in place of a script. */
  inline?: RegExp;
  /** Options with which no script of ours runs: syntax checks, say. */
  noScript?: RegExp;
  /** Options followed by a file that runs as well. */
  preload?: RegExp;
  /** Other options that take the next word. */
  valued?: RegExp;
  /** The first operand is a script only after a `preload` option. */
  noOperand?: boolean;
  /** Endings that it adds to a script's name by itself. */
  implied?: string[];
  /** The option followed by a module, which is looked for in the working directory first. */
  module?: RegExp;
}

export const LAUNCHER = {
  valued:
    '--with --with-requirements --python --project --directory --package -p --from --config --env-file --extra --group -w --cwd --dir -n --name --prefix --filter --workspace',
  chdir: '--directory --cwd --dir',
};
const FILTER = { preload: /^(-[a-z]*f|--from-file|--file)$/, noOperand: true };
const SEARCH_VALUES =
  '-e -A -B -C -m --regexp --exclude --exclude-dir --max-count --context --after-context --before-context';
const FORCE = '-f --force';

/** Each key lists names, as regular expressions. A program has what all of its rows say. */
const PROGRAMS: Record<string, Program> = {
  // Wrappers
  'builtin nohup setsid': { wraps: 0 },
  command: { wraps: 0, inert: '-v -V' },
  doas: { wraps: 0, valued: '-u -C' },
  env: { wraps: 0, valued: '-u -C --unset --chdir', chdir: '-C --chdir', evaluates: '-S --split-string' },
  exec: { wraps: 0, valued: '-a' },
  ionice: { wraps: 0, valued: '-c -n' },
  nice: { wraps: 0, valued: '-n --adjustment' },
  stdbuf: { wraps: 0, valued: '-i -o -e' },
  sudo: { wraps: 0, valued: '-u -g -h -p -C -D -R -T -U --user --group', chdir: '-D' },
  time: { wraps: 0, valued: '-f -o' },
  timeout: { wraps: 1, valued: '-k -s --kill-after --signal' },
  xargs: {
    wraps: 0,
    valued: '-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs',
    input: '-a --arg-file',
  },
  'busybox caffeinate corepack cross-env noglob parallel pkexec strace unbuffer winpty wsl': { carries: 0 },
  'chronic ssh-agent torsocks xvfb-run': { carries: 0 },
  'chroot chrt flock gtimeout taskset': { carries: 1 },
  'aws-vault doppler dotenvx? infisical mise op': { execs: '--' },
  direnv: { carries: 2 },
  nix: { execs: '-c --command' },
  'nix-shell': { evaluates: '--run --command' },
  '(py|rb|nod|go|j)env brew conda direnv fnm keychain (micro)?mamba minikube mise opam ssh-agent': {
    printsSetup: true,
  },
  'flock runuser script su': { evaluates: '-c -lc -qc --command' },
  'eval trap watch iex invoke-expression': { evaluates: true, valued: '-n --interval' },
  cmd: { evaluates: '/c /C /k /K //c' },
  find: { execs: '-exec -execdir -ok -okdir', wordOptions: true, files: 'list', inPlace: '-delete' },

  // Launchers
  'npx bunx uvx': { ...LAUNCHER, launches: true },
  'uv poetry pipenv pdm hatch rye conda mamba micromamba pixi deno go bun': { ...LAUNCHER, launches: 'run' },
  'pnpm npm bundle mise asdf': { ...LAUNCHER, launches: 'exec dlx x' },
  yarn: { ...LAUNCHER, launches: 'run exec dlx x' },
  'bun pnpm yarn deno': { launchesAny: true },
  npx: { valued: `${LAUNCHER.valued} -c --call`, evaluates: '-c --call' },

  // Interpreters
  '(ba|z|da|k|fi)?sh shell': {
    interpreter: { shell: true, inline: /^-[a-z]*c[a-z]*$/, noScript: /^-[ns]$/, valued: /^[-+][a-z]*[oO]$/ },
  },
  'source \\. rscript osascript swift lua luajit tclsh elixir': { interpreter: { inline: /^-e$/ } },
  'python[\\d.]* pypy3? py': {
    called: 'python',
    interpreter: { inline: /^-[a-zA-Z]*c$/, module: /^-[a-zA-Z]*m$/, valued: /^-[WX]$/ },
  },
  'node nodejs tsx ts-node zx': {
    interpreter: {
      inline: /^(-e|-p|-pe|--eval|--print)$/,
      noScript: /^(-c|--check|--test|--run)$/,
      implied: ['.js', '/index.js', '.ts'],
      preload: /^(-r|--require|--import|--loader)$/,
      valued: /^(--env-file|--tsconfig|--project|--conditions|--disable-warning|--title)$/,
    },
  },
  'ruby perl': {
    interpreter: { inline: /^-[a-z]*[eE]$/, noScript: /^-w?c$/, valued: /^-[Ir]$/ },
    files: 'read',
    valued: '-e -E',
    inPlace: '-i',
  },
  php: { interpreter: { inline: /^-r$/, noScript: /^-l$/, valued: /^-[cd]$/ } },
  'pwsh powershell': {
    interpreter: {
      shell: true,
      inline: /^-c(ommand)?$/i,
      valued: /^-(ex\w*|ep|win\w*|wo\w*|inp\w*|out\w*)$/i,
    },
  },

  // Programs with options before their subcommand
  git: {
    valued: '-C -c -b -m -F -S -G --git-dir --work-tree --namespace --config-env --message --grep --author',
    chdir: '-C',
    synonyms: [FORCE, 'commit -n --no-verify', 'push -d --delete', 'branch -d --delete'],
    subcommands: {
      'add blame cat-file diff log show': 'read',
      'checkout restore rm': 'write',
      mv: 'move',
    },
  },
  'docker podman kubectl helm': { valued: '-H -n --host --context --namespace --kubeconfig' },
  docker: { synonyms: ['compose -v --volumes'] },
  'aws gh': { valued: '-R --repo --profile --region' },
  npm: { synonyms: ['-g --global'] },
  pnpm: { valued: `${LAUNCHER.valued} -C -F` },
  'pip[\\d.]*': { called: 'pip' },
  'go java terraform tofu \\w+-(item|content|string|file)': { wordOptions: true },

  // Readers
  '[gz]?cat tac nl less more bat(cat)? view strings xxd od hexdump base(32|64) cut paste join comm uniq rev fold fmt pr expand shuf split iconv column wc cmp sdiff (md5|sha\\d*)sum openssl':
    { files: 'read', flat: true },
  'head tail': { files: 'read', flat: true, valued: '-n -c' },
  'diff tar [gb]?zip2? xz': { files: 'read' },
  'wc cmp (md5|sha\\d*)sum tar [gb]?zip2? xz': { quiet: true },
  'tar diff rsync': { valued: '--exclude' },
  zip: { valued: '-x --exclude' },
  sort: { files: 'read', flat: true, valued: '-k -t', output: '-o --output' },
  '[efgrz]?grep git-grep rg ag ack': {
    files: 'read',
    textUnless: '-e -f --regexp --file --files',
    input: '-f --file',
    globs: '--include -g --glob --iglob',
    valued: SEARCH_VALUES,
    searches: 'if told',
  },
  '[grz]?grep git-grep': { syntax: 'basic' },
  '[efgrz]?grep': {
    valued: `${SEARCH_VALUES} -d -D --directories --devices --binary-files --exclude-from --group-separator --label`,
    follows: '-R --dereference-recursive',
  },
  fgrep: { syntax: 'fixed' },
  'git-grep': { searches: 'repository', valued: `${SEARCH_VALUES} --max-depth --threads` },
  'rgrep ack': { searches: 'always' },
  'rg ag': { searches: 'unless hidden' },
  'rg ag ack': { filters: true },
  rg: {
    valued: `${SEARCH_VALUES} -d -E -j -M -r -t -T --color --colors --context-separator --dfa-size-limit --encoding --engine --field-context-separator --field-match-separator --hyperlink-format --ignore-file --max-columns --max-depth --maxdepth --max-filesize --path-separator --pre --pre-glob --regex-size-limit --replace --sort --sortr --threads --type --type-add --type-clear --type-not`,
    follows: '-L --follow',
    types: '-t --type',
  },
  ag: {
    textUnless: '-g',
    input: undefined,
    valued:
      '-A -B -C -G -m -p -W --depth --file-search-regex --ignore --ignore-dir --max-count --pager --path-to-ignore --width --workers',
    follows: '-f --follow',
  },
  ack: {
    textUnless: '-f -g --match',
    valued: `${SEARCH_VALUES} -t -T --ignore-dir --ignore-directory --ignore-file --match --noignore-dir --output --type --type-add --type-set`,
    follows: '--follow',
  },
  '[gm]?awk jq sed': { interpreter: FILTER },
  '[gm]?awk': { files: 'read', textUnless: '-f', valued: '-F -v -i', inPlace: '-i' },
  'jq yq': { files: 'read', textUnless: '-f --from-file', paired: '--arg --argjson', inPlace: '-i' },
  jq: { valued: '--indent' },
  yq: { valued: '-o -p -I', optionalVerbs: 'e ea eval eval-all' },
  'g?sed': {
    files: 'read',
    textUnless: '-e -f --expression --file',
    valued: '-e --expression',
    inPlace: '-i --in-place',
  },
  curl: { input: '-T --upload-file -K --config', output: '-o --output' },
  wget: { input: '-i --post-file', output: '-O --output-document' },
  dd: { input: 'if', output: 'of' },
  'echo printf ls fd realpath readlink': { files: 'list' },

  // Writers
  'rm rmdir rimraf trash chmod chown chgrp': { files: 'write' },
  'unlink shred touch mkdir tee sponge truncate patch vim? nvim nano ed': { files: 'write', flat: true },
  unzip: { output: '-d' },
  'rm cp': { synonyms: ['-r -R --recursive', FORCE] },
  'cp ln install rsync scp': { files: 'copy' },
  mv: { files: 'move' },
  'cp ln install mv': { into: '-t --target-directory' },

  // PowerShell and cmd
  'get-content gc type': { files: 'read' },
  'select-string sls findstr': { files: 'read', textUnless: '-Pattern', valued: '-Pattern' },
  '(set|add|clear)-content out-file (new|remove)-item del erase ri ni': { files: 'write', valued: '-Value' },
  'copy-item copy': { files: 'copy' },
  '(move|rename)-item move ren': { files: 'move' },
};

const ROWS = Object.entries(PROGRAMS).map(([names, row]) => ({
  names: new RegExp(`^(${names.replaceAll(' ', '|')})$`, 'i'),
  row,
}));
const MAX_NAMES = 1000;
const MAX_NAME_CHARS = 40;
const known = new Map<string, Program>();

/** Empty for a program that is not in the table. */
export function programCalled(name: string): Program {
  if (name.length > MAX_NAME_CHARS) return {};
  const merge = (): Program =>
    ROWS.reduce((all, { names, row }) => (names.test(name) ? { ...all, ...row } : all), {});
  return getOrAdd(known, name, merge, MAX_NAMES);
}

const lists = new Map<string, Set<string>>();

/** Whether one of the table's lists has the word. */
export function isIn(list: string | undefined, word: string): boolean {
  return list !== undefined && getOrAdd(lists, list, () => new Set(list.split(' '))).has(word);
}
