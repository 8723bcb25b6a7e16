// Bundles the extension and its webview into dist/, or with the argument "tests", the tests into out/.

import { argv } from 'node:process';
import { build } from 'esbuild';

const node = { bundle: true, platform: 'node', target: 'node20' };

if (argv[2] === 'tests') {
    await build({
        ...node,
        entryPoints: ['test/vscode.test.ts', 'test/screenshot.ts'],
        outdir: 'out',
        packages: 'external',
        sourcemap: 'inline',
    });
} else {
    await build({ ...node, entryPoints: ['src/extension.ts'], outdir: 'dist', external: ['vscode'], minify: true });
    await build({ bundle: true, entryPoints: ['webview/graph.ts', 'webview/graph.css'], outdir: 'dist' });
}
