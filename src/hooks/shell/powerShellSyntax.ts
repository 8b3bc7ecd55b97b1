// Finds what PowerShell is sure to refuse. Starting its own parser would hold up the editor at every edit.

const CLOSERS: Record<string, string> = { '(': ')', '$(': ')', '{': '}', '"': '"' };

/** In code: a here-string, a quoted text, a comment, the rest after `--%`, an escape, a variable, or one character. */
const IN_CODE =
  /@(['"])\s*?\n[^]*?(?:(?<=\n)\1@|$)|'[^']*'|<#[^]*?(?:#>|$)|(?<=^|[\s;(){}|&'"])(?:#|--%).*|`[^]|\$\{[^}]*\}|\$\(|[^]/y;
const IN_STRING = /`[^]|\$\{[^}]*\}|\$\(|\$\w+:(?![\w?:])|[^]/y;

/** Where a statement starts. In a hash table that is a key, which `=` follows. */
const START = String.raw`(?<=^|[;\n{])[ \t]*`;

/** Each is looked for in the code outside quotes and comments. */
const FAULTS: [RegExp, string][] = [
  [/(?<=^|[\s'])[\d*]?>&2/, '">&2" (its own way is [Console]::Error.WriteLine(…))'],
  [/(?<=^|\s)</, '"<"'],
  [
    new RegExp(String.raw`${START}(?:if|for|while|until)[ \t]+[^\s(=]`),
    'an "if" or a loop without round brackets',
  ],
  [new RegExp(String.raw`(?:${START}|(?:&&|\|\|) *)\[\[? +[-!$']`), 'a test in square brackets'],
  [new RegExp(String.raw`${START}case .{1,200} in\s[^()]{1,200}\)`), 'a "case"'],
  [new RegExp(String.raw`${START}[\w-]+ ?\(\)`), 'a function without the word "function"'],
  [
    new RegExp(String.raw`${START}(?:'+|\$\w+(?::\w+)?)(?:/[a-z.]|[ \t]+[a-z])[^\s=]*(?!\S)(?! *=)`),
    'a program that is quoted or starts with a variable, unless "&" comes first',
  ],
  [/(?:&&|\|\|)\s*exit\b/, '"exit" after "&&" or "||"'],
  [/(?:\||&&)\s*$/, 'a line that ends in an operator'],
];

/** What PowerShell cannot read in a command, as the end of a sentence. `isOld` is for Windows PowerShell 5.1. */
export function powerShellFault(command: string, isOld: boolean): string | undefined {
  const { code, fault } = codeIn(command);
  if (isOld && /&&|\|\|/.test(code)) return '"&&" or "||" before version 7';
  return FAULTS.find(([pattern]) => pattern.test(code))?.[1] ?? fault;
}

/** The command with `'` in place of each quoted text and without comments, and what is wrong with its nesting. */
function codeIn(command: string): { code: string; fault?: string } {
  // PowerShell takes typographic quotes for quotes too.
  const text = command.replace(/[\u2018-\u201b]/g, "'").replace(/[\u201c-\u201e]/g, '"');
  const awaited: string[] = [];
  let code = '';
  for (let at = 0; at < text.length;) {
    const isQuoted = awaited.at(-1) === '"';
    const pattern = isQuoted ? IN_STRING : IN_CODE;
    pattern.lastIndex = at;
    const token = pattern.exec(text)?.[0] ?? ' ';
    at += token.length;
    if (!isQuoted) code += codeOf(token);
    else if (/^\$\w+:$/.test(token)) return { code, fault: `"${token}", where a name must follow the colon` };

    const closer = CLOSERS[token];
    if (token === awaited.at(-1)) awaited.pop();
    else if (closer && (!isQuoted || token === '$(')) awaited.push(closer);
    else if (!isQuoted && /^[')}]$/.test(token)) return { code, fault: `a ${token} without its partner` };
    // The end of a substitution in a string goes back into that string.
    if (!isQuoted && token === ')' && awaited.at(-1) === '"') code += "'";
  }
  return { code, fault: awaited.length > 0 ? `a command that lacks a closing ${awaited.at(-1)}` : undefined };
}

function codeOf(token: string): string {
  if (/^(#|<#|--%)/.test(token) && token.length > 1) return ' ';
  if (/^@?['"]/.test(token)) return "'";
  if (token.startsWith('${')) return '$name';
  return token.startsWith('`') ? '_' : token;
}
