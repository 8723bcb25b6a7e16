// Runs the tests in real VS Code, one file at a time. Run `npm run package` first.
//
//     npm test                    every test/*.test.ts
//     npm test -- views           test/views.test.ts
//     npm test -- views reload    those of its stories that have "reload" in their name

import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import process from 'node:process';
import { build } from 'esbuild';

const [chosenSuite, chosenStories] = process.argv.slice(2);
const allSuites = readdirSync('test').flatMap((file) => /^(.*)\.test\.ts$/.exec(file)?.[1] ?? []);
const suites = chosenSuite ? [chosenSuite] : allSuites;

await build({
    entryPoints: suites.map((suite) => `test/${suite}.test.ts`),
    outdir: 'out',
    bundle: true,
    platform: 'node',
    packages: 'external',
    sourcemap: 'inline',
});

for (const suite of suites) {
    const { status } = spawnSync(process.execPath, ['--enable-source-maps', '--test-reporter=spec', `out/${suite}.test.js`], {
        stdio: 'inherit',
        env: { ...process.env, GLASSC_STORIES: chosenStories },
    });
    if (status !== 0) {
        process.exitCode = 1;
    }
}
