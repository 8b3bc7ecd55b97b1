import type { Hook } from '../hook';
import { filesGivenTo } from '../shell/files';
import { lineOfHook } from '../shell/hookLine';
import { programName, type ShellLine, type SimpleCommand } from '../shell/line';
import { startedBy } from '../shell/started';
import { invocationOf } from '../shell/steps';
import { innermost, unwrap } from '../shell/wrappers';
import { memoize } from '../../base/values';

const DOWNLOADERS = /^(curl|wget|https?|xh|aria2c|iwr|irm|Invoke-(WebRequest|RestMethod)) /i;
const PACKAGE_RUNNERS =
  /^(uvx|pipx run|(pnpm|yarn) dlx) |^(npx|bunx) (-y |--yes |(-\S+ )?\S+@\S)|^(deno|go) run .*(https?:|@)/;
const NETWORK =
  /^(ssh|scp|sftp|ftp|nc|ncat|netcat|socat|telnet|gh|aws|gcloud|az|git (-C \S+ )?(push|pull|fetch|clone|ls-remote)|(npm|pnpm|yarn|bun|pip3?|cargo|brew|apt|apt-get) (install|i|ci|add|publish)|docker (pull|push)) |^rsync .*:/;
const DELETES =
  /^(rm|rmdir|unlink|shred|del|Remove-Item|git (-C \S+ )?(clean|rm|reset --hard)) |^(find|rsync) .*( --?delete| -exec(dir)? rm )/i;
const CREDENTIAL_TOOLS =
  /^(gh auth token|security find-\S+|secret-tool lookup|op read|pass show|git credential\S*) /;
const CREDENTIAL_FILES =
  /(^|[/@=])(\.(ssh|aws|gnupg|kube)(\/|$)|(\.env(\.(local|prod\w*))?|\.netrc|\.npmrc|\.pypirc|\.git-credentials|\.?credentials\.json|id_(rsa|ed25519|ecdsa)|\.docker\/config\.json|gh\/hosts\.yml|etc\/shadow)$)/;
const OUTSIDE =
  /^(~|\$\{?(HOME|TMPDIR|USERPROFILE)\b|(\$\{?CLAUDE_PROJECT_DIR\}?\/)?\.\.(\/|$)|[A-Za-z]:[/\\]|\/(?!dev\/(null|std|tty|fd|tcp|udp)))/;
const MAX_SUMMARY_CHARS = 1000;

const RISKS: Record<string, (line: ShellLine) => boolean> = {
  'downloads and runs code': runsDownload,
  'uses the network': (line) =>
    [DOWNLOADERS, PACKAGE_RUNNERS, NETWORK].some((pattern) => runs(line.commands, pattern)) ||
    writtenPaths(line).some((file) => /^\/dev\/(tcp|udp)\//.test(file)),
  'deletes files': ({ commands }) => runs(commands, DELETES),
  'uses sudo': ({ commands }) => runs(commands, /^(sudo|doas|su|pkexec) /),
  'reads credentials': ({ commands }) =>
    runs(commands, CREDENTIAL_TOOLS) ||
    commands.flatMap(readPaths).some((file) => CREDENTIAL_FILES.test(file)),
  'writes outside the folder': (line) => writtenPaths(line).some((file) => OUTSIDE.test(file)),
};

/** What the command itself visibly does. Its scripts are not looked into. */
export function risksOf(hook: Hook): string[] {
  return risksIn(lineOfHook(hook));
}

const risksIn = memoize((line: ShellLine): string[] =>
  Object.entries(RISKS).flatMap(([label, applies]) => (applies(line) ? [label] : [])),
);

/** A command and what it wraps, each as `program arg arg `. */
const summariesOf = memoize((command: SimpleCommand): string[] =>
  unwrap(command.words).map(([program, ...args]) =>
    [programName(program), ...args.map(({ value }) => value), ''].join(' ').slice(0, MAX_SUMMARY_CHARS),
  ),
);

function runs(commands: SimpleCommand[], pattern: RegExp): boolean {
  return commands.some((command) => summariesOf(command).some((summary) => pattern.test(summary)));
}

function runsDownload({ commands }: ShellLine): boolean {
  const downloads = commands.filter((command) => runs([command], DOWNLOADERS));
  const savedNames = new Set(
    downloads
      .flatMap(({ words, redirects }) => [...words.slice(1), ...redirects.map(({ target }) => target)])
      .map(programName),
  );
  return (
    runs(commands, PACKAGE_RUNNERS) ||
    commands.some((command) => {
      const { program, scripts, inline, readsStdin } = startedBy(command);
      const code = [program, inline?.code, ...scripts].flatMap((word) => word ?? []);
      const takesOutput =
        readsStdin ||
        code.some(({ text }) => /^"?(\$\(|<\(|`)/.test(text)) ||
        runs([command], /^(iex|Invoke-Expression) /i);
      return (
        (takesOutput && runs(command.fedBy, DOWNLOADERS)) ||
        code.some((word) => savedNames.has(programName(word)))
      );
    })
  );
}

function readPaths({ words, redirects }: SimpleCommand): string[] {
  const [program, ...args] = innermost(words);
  const name = programName(program);
  const operands = args.map(({ value }) => value).filter((value) => !value.startsWith('-'));
  // Guards name these files in messages, tests and patterns without reading them.
  const mentions = /^(echo|printf|test|\[)$/.test(name)
    ? operands.length
    : Number(/^(e?grep|rg|sed|awk|jq)$/.test(name));
  return [
    ...operands.slice(mentions),
    ...redirects.flatMap(({ operator, target }) => (operator === '<' ? target.value : [])),
  ];
}

function writtenPaths({ nodes, commands }: ShellLine): string[] {
  const redirected = nodes.flatMap((node) =>
    node.type === 'Redirect' && node.operator.includes('>') ? (node.target?.value ?? []) : [],
  );
  return [...redirected, ...commands.flatMap(writtenOperands)];
}

function writtenOperands({ words }: SimpleCommand): string[] {
  const invocation = invocationOf(innermost(words));
  // Deleting has a label of its own.
  if (DELETES.test(`${invocation.name} `)) return [];
  return filesGivenTo(invocation).flatMap(({ name, writes }) => (writes ? name : []));
}
