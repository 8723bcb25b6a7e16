// Bundles the extension and its webview into dist/.

import { build } from 'esbuild';

await build({
    entryPoints: ['src/extension.ts'],
    outdir: 'dist',
    bundle: true,
    platform: 'node',
    target: 'node20',
    external: ['vscode'],
    minify: true,
});
await build({ entryPoints: ['webview/graph.ts', 'webview/graph.css'], outdir: 'dist', bundle: true });
