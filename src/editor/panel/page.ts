import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** The page that the Preact app starts in. It may load its own script and styles, and nothing else. */
export function pageFor(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  // The toolkit tests for a CSS feature with a style element, and reads its nonce from the `csp-nonce` tag.
  const styleNonce = randomUUID();
  const url = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${styleNonce}'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${styleNonce}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Hooks Settings</title>
    <link rel="stylesheet" nonce="${styleNonce}" href="${url('webview.css')}">
  </head>
  <body><script nonce="${nonce}" src="${url('webview.js')}"></script></body>
</html>`;
}
