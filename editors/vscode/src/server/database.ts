// Recognises a RISC-V project by the file in which its build lists the compiler's flags.

import { readFileSync, statSync } from 'node:fs';
import * as path from 'node:path';

export const DATABASE_GLOB = '**/{compile_commands.json,compile_flags.txt}';

/** What the server looks for in each folder, in this order. */
const NAMES = ['compile_commands.json', 'build/compile_commands.json', 'compile_flags.txt'];

/** A compiler such as `riscv64-unknown-elf-gcc`, `-march=rv32imac`, or clang's `--target=riscv32`. */
const RISCV = /riscv\d*-[\w.-]*(?:gcc|clang)|-march=rv|-target[=\s",]+riscv/;

/** A database can be large, so it is read again only when it has changed. */
const known = new Map<string, { version: string; isRiscv: boolean }>();

/** Whether the file names RISC-V, or `undefined` if there is no such file to read. */
function namesRiscv(file: string): boolean | undefined {
    try {
        const stats = statSync(file);
        if (!stats.isFile()) {
            return undefined;
        }

        const version = [stats.size, stats.mtimeMs].join();
        if (known.get(file)?.version !== version) {
            known.set(file, { version, isRiscv: RISCV.test(readFileSync(file, 'utf8')) });
        }
        return known.get(file)?.isRiscv;
    } catch {
        return undefined;
    }
}

/** The project's folder, if the nearest database at or above `folder` names RISC-V. */
export function riscvProjectFolder(folder: string): string | undefined {
    for (const name of NAMES) {
        const isRiscv = namesRiscv(path.join(folder, name));
        if (isRiscv !== undefined) {
            return isRiscv ? folder : undefined;
        }
    }

    const parent = path.dirname(folder);
    return parent === folder ? undefined : riscvProjectFolder(parent);
}
