// Makes glassc.vsix with the server inside: the binary that GLASSC names, or else a release build.

import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { arch, env, platform } from 'node:process';
import { createVSIX } from '@vscode/vsce';
import './build.mjs';

/** Cargo says where the binary is, wherever its target folder may be. */
function buildServer() {
    const command = ['build', '--release', '--locked', '--package', 'glassc', '--message-format', 'json-render-diagnostics'];
    const report = execFileSync('cargo', command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: Infinity });
    return report
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .findLast((message) => message.executable).executable;
}

rmSync('bin', { recursive: true, force: true });
mkdirSync('bin');
copyFileSync(env.GLASSC || buildServer(), platform === 'win32' ? 'bin/glassc.exe' : 'bin/glassc');
const licences = ['../../LICENSE-MIT', '../../LICENSE-APACHE'].filter(existsSync).map((file) => readFileSync(file, 'utf8'));
writeFileSync('LICENSE', ['glassc is under either of these licences, at your choice.\n', ...licences].join('\n'));

await createVSIX({ packagePath: 'glassc.vsix', target: `${platform}-${arch}`, dependencies: false, allowMissingRepository: true });
