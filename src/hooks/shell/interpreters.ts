/** How a program that runs code takes its arguments. */
export interface Interpreter {
  names: RegExp;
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

const INTERPRETERS: Interpreter[] = [
  {
    names: /^(ba|z|da|k|fi)?sh$/,
    shell: true,
    inline: /^-[a-z]*c[a-z]*$/,
    noScript: /^-[ns]$/,
    valued: /^[-+][a-z]*[oO]$/,
  },
  { names: /^(source|\.|Rscript|osascript|swift|lua|luajit|tclsh|elixir)$/, inline: /^-e$/ },
  {
    names: /^(python[\d.]*|pypy3?|py)$/,
    inline: /^-[a-zA-Z]*c$/,
    module: /^-[a-zA-Z]*m$/,
    valued: /^-[WX]$/,
  },
  {
    names: /^(node|nodejs|tsx|ts-node|zx)$/,
    inline: /^(-e|-p|-pe|--eval|--print)$/,
    noScript: /^(-c|--check|--test|--run)$/,
    implied: ['.js', '/index.js', '.ts'],
    preload: /^(-r|--require|--import|--loader)$/,
    valued: /^(--env-file|--tsconfig|--project|--conditions|--disable-warning)$/,
  },
  { names: /^(ruby|perl)$/, inline: /^-[a-z]*[eE]$/, noScript: /^-w?c$/, valued: /^-[Ir]$/ },
  { names: /^php$/, inline: /^-r$/, noScript: /^-l$/, valued: /^-[cd]$/ },
  {
    names: /^(pwsh|powershell)$/i,
    shell: true,
    inline: /^-c(ommand)?$/i,
    valued: /^-(ex\w*|ep|win\w*|wo\w*|inp\w*|out\w*)$/i,
  },
  { names: /^([gm]?awk|jq|sed)$/, preload: /^(-[a-z]*f|--from-file|--file)$/, noOperand: true },
];

export function interpreterNamed(name: string): Interpreter | undefined {
  return INTERPRETERS.find(({ names }) => names.test(name));
}
