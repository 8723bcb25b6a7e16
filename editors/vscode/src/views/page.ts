// The HTML of a graph panel. webview/graph.ts brings it to life.

import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

export function page(webview: vscode.Webview, assets: vscode.Uri): string {
    const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
    const nonce = randomUUID();
    return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
  <link rel="stylesheet" href="${asset('graph.css')}">
</head>
<body>
  <header>
    <button id="subject" title="Follow the cursor, pin this function or rule, or show the whole file"></button>
    <button id="build" title="Switch the optimisation level, target or register limit"></button>
    <button id="registers" title="Limit the registers" hidden>registers…</button>
    <select id="overlay" title="Draw a dataflow analysis on the blocks" hidden></select>
    <select id="method" title="The method, such as how to parse the input" hidden></select>
    <select id="node" title="Pick out a node with its neighbours, or double-click it" hidden></select>
    <span id="stepping" hidden>
      <button id="previous" title="Previous pass or step ([)">‹</button>
      <select id="pass" title="Show the graph after this pass"></select>
      <output id="step"></output>
      <button id="next" title="Next pass or step (])">›</button>
    </span>
    <span id="tools">
      <button id="zoom-out" title="Zoom out (-)">−</button>
      <button id="zoom-in" title="Zoom in (+)">+</button>
      <button id="fit" title="Fit the whole graph (0)">Fit</button>
      <button id="export-svg" title="Export as SVG">SVG</button>
      <button id="export-dot" title="Export as DOT">DOT</button>
    </span>
  </header>
  <div id="sample" hidden>
    <textarea id="input" rows="1" spellcheck="false" aria-label="The input to scan or parse"></textarea>
    <button id="input-file" title="Take the input from a file">file…</button>
  </div>
  <p id="remark" role="status" hidden></p>
  <main id="viewport" tabindex="0"><div id="picture"></div></main>
  <pre id="text" hidden></pre>
  <script nonce="${nonce}" src="${asset('graph.js')}"></script>
</body>
</html>`;
}
