//! Reads the flags of gcc and clang that decide what a file means, and passes over the others.
//!
//! ```text
//! riscv64-unknown-elf-gcc -march=rv32imac -Os -Wall -I inc -DBOARD=2 -c main.c
//!                         target = rv32   opt = 2   inc    BOARD=2
//! ```

use std::path::{Path, PathBuf};

use glassc_backend::Level;
use glassc_hir::{PreprocessorFlag, normalised};

use crate::config::{Opt, Settings, TargetName};

/// The flags whose value is either the rest of the word or the next word.
const FLAGS_WITH_VALUES: [&str; 10] = [
    "-I",
    "-isystem",
    "-iquote",
    "-D",
    "-U",
    "-include-pch",
    "-include",
    "--sysroot",
    "--target",
    "-target",
];

/// The settings that a command gives, if it runs in `folder`.
pub(super) fn settings(words: &[String], folder: &Path) -> Settings {
    let mut command = Command {
        folder,
        settings: Settings::default(),
        system_folders: Vec::new(),
        compiler_target: compiler_target(words),
    };

    // `-Xclang` only hands the next word on.
    let mut words = words.iter().filter(|word| *word != "-Xclang");
    while let Some(word) = words.next() {
        let Some(flag) = FLAGS_WITH_VALUES
            .iter()
            .find(|flag| word.starts_with(*flag))
        else {
            command.take_single_word(word);
            continue;
        };

        let value = match &word[flag.len()..] {
            "" => words.next().map(String::as_str),
            joined => Some(joined.strip_prefix('=').unwrap_or(joined)),
        };
        if let Some(value) = value {
            command.take_flag(flag, value);
        }
    }
    command.finish()
}

/// What the words so far have said.
struct Command<'a> {
    folder: &'a Path,
    settings: Settings,
    /// These are searched after all the folders of `-I`.
    system_folders: Vec<PathBuf>,
    /// The target if there is no `-march` and no `-mabi`.
    compiler_target: Option<TargetName>,
}

impl Command<'_> {
    fn take_flag(&mut self, flag: &str, value: &str) {
        let path = || normalised(&self.folder.join(value));
        let settings = &mut self.settings;

        match flag {
            "-I" => settings.include_paths.push(path()),
            "-isystem" => self.system_folders.push(path()),
            "--sysroot" => settings.sysroot = Some(path()),
            "--target" | "-target" => self.compiler_target = target_of_triple(value),
            "-D" => settings.defines.push(value.into()),
            "-U" => self.add(PreprocessorFlag::Undefine(value)),
            "-iquote" => self.add(PreprocessorFlag::QuoteFolder(&path().to_string_lossy())),
            // The header is looked for where the command runs, and then as by an `#include`.
            "-include" if path().is_file() => {
                self.add(PreprocessorFlag::Include(&path().to_string_lossy()));
            }
            "-include" => self.add(PreprocessorFlag::Include(value)),
            _ => {}
        }
    }

    fn add(&mut self, flag: PreprocessorFlag) {
        self.settings.defines.push(flag.to_string());
    }

    fn take_single_word(&mut self, word: &str) {
        let starts_with_any =
            |starts: [&str; 2]| starts.iter().any(|start| word.starts_with(start));

        if let Some(level) = word.strip_prefix("-O") {
            self.settings.opt = Some(Opt(nearest_level(level)));
        } else if starts_with_any(["-march=rv32", "-mabi=ilp32"]) {
            self.settings.target = Some(TargetName::Rv32);
        } else if starts_with_any(["-march=rv64", "-mabi=lp64"]) {
            self.settings.target = Some(TargetName::Rv64);
        }
    }

    fn finish(self) -> Settings {
        let mut settings = self.settings;
        settings.include_paths.extend(self.system_folders);
        settings.target = settings.target.or(self.compiler_target);
        settings
    }
}

/// `level` is what follows `-O`.
fn nearest_level(level: &str) -> Level {
    match level {
        "0" => Level::O0,
        "" | "1" | "g" => Level::O1,
        _ => Level::O2,
    }
}

/// The target in the compiler's name. A launcher such as `ccache` may stand before that.
fn compiler_target(words: &[String]) -> Option<TargetName> {
    let programs = words.iter().take_while(|word| !word.starts_with('-'));
    programs
        .filter_map(|program| Path::new(program).file_name()?.to_str())
        .find_map(target_of_triple)
}

fn target_of_triple(triple: &str) -> Option<TargetName> {
    match triple.split('-').next()? {
        "riscv64" => Some(TargetName::Rv64),
        // `riscv-none-elf-gcc` is made for microcontrollers.
        "riscv32" | "riscv" => Some(TargetName::Rv32),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(command: &str) -> Settings {
        let words: Vec<_> = command.split(' ').map(String::from).collect();
        settings(&words, Path::new("/os/build"))
    }

    #[test]
    fn a_value_may_be_joined_to_its_flag_or_follow_it() {
        let settings = read("cc -isystem /sdk -I../inc -I gen --sysroot=root -DA -U A -D B=2 -I");

        let folders = ["/os/inc", "/os/build/gen", "/sdk"].map(PathBuf::from);
        assert_eq!(settings.include_paths, folders);
        assert_eq!(settings.sysroot, Some("/os/build/root".into()));
        assert_eq!(settings.defines, ["A", "-U A", "B=2"]);
    }

    #[test]
    fn a_flag_outranks_the_compilers_name() {
        use TargetName::{Rv32, Rv64};

        for (command, target) in [
            ("ccache /opt/riscv64/bin/riscv32-esp-elf-gcc", Some(Rv32)),
            ("riscv64-unknown-elf-gcc -march=rv32imac", Some(Rv32)),
            ("riscv-none-elf-gcc -mabi=lp64", Some(Rv64)),
            ("clang --target=riscv32", Some(Rv32)),
            ("gcc -march=native -c riscv32-board.c", None),
        ] {
            assert_eq!(read(command).target, target, "{command}");
        }
    }

    #[test]
    fn the_last_level_holds() {
        assert_eq!(read("cc -O0 -Os").level(), Level::O2);
        assert_eq!(read("cc -O3 -O").level(), Level::O1);
    }
}
