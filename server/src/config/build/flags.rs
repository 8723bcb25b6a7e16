//! Reads the flags of gcc and clang that decide what a file means, and sets the others aside.
//!
//! ```text
//! riscv64-unknown-elf-gcc -march=rv32imac -Os -Wall -I inc -DBOARD=2 -c main.c
//!                         target          opt     inc    BOARD=2
//! ```

use std::path::{Path, PathBuf};

use glassc_hir::{PreprocessorFlag, Target, normalised};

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

/// The words of a command of gcc's, sorted.
#[derive(Default)]
pub(crate) struct GccCommand {
    pub(crate) settings: Settings,
    /// The words that give no setting, in their order.
    pub(crate) other_words: Vec<String>,
    /// A message for each flag whose value is missing or not supported.
    pub(crate) faults: Vec<String>,
}

impl GccCommand {
    /// Reads a command that runs in `folder`.
    pub(crate) fn read(words: &[String], folder: &Path) -> Self {
        let mut reader = Reader {
            folder,
            command: Self::default(),
            system_folders: Vec::new(),
            triple: None,
        };

        // `-Xclang` only hands the next word on.
        let mut words = words.iter().filter(|word| *word != "-Xclang");
        while let Some(word) = words.next() {
            let Some(flag) = FLAGS_WITH_VALUES
                .iter()
                .find(|flag| word.starts_with(*flag))
            else {
                reader.take_single_word(word);
                continue;
            };

            let value = match &word[flag.len()..] {
                "" => words.next().map(String::as_str),
                joined => Some(joined.strip_prefix('=').unwrap_or(joined)),
            };
            match value {
                Some(value) => reader.take_flag(flag, value),
                None => reader
                    .command
                    .faults
                    .push(format!("`{flag}` needs a value")),
            }
        }
        reader.finish()
    }
}

/// A command of a project's build, which runs in `folder`. It may start with the compiler.
pub(super) fn build_command(words: &[String], folder: &Path) -> GccCommand {
    let mut command = GccCommand::read(words, folder);
    let named = command.settings.target.take();
    command.settings.target = named
        .or_else(|| width_target(words))
        .or_else(|| compiler_target(words));

    // The flags for another kind of machine are no mistake.
    if command.settings.target.is_none() {
        command.faults.clear();
    }
    command
}

/// The plain target that is as wide as a machine that glassc lacks, such as `rv32e`.
fn width_target(words: &[String]) -> Option<TargetName> {
    let march = words
        .iter()
        .rev()
        .find_map(|word| word.strip_prefix("-march="))?;
    march.get(..4)?.parse().ok()
}

/// What the words so far have said.
struct Reader<'a> {
    folder: &'a Path,
    command: GccCommand,
    /// These are searched after all the folders of `-I`.
    system_folders: Vec<PathBuf>,
    /// The target if there is no `-march` and no `-mabi`.
    triple: Option<TargetName>,
}

impl Reader<'_> {
    fn take_flag(&mut self, flag: &str, value: &str) {
        let path = || normalised(&self.folder.join(value));
        let settings = &mut self.command.settings;

        match flag {
            "-I" => settings.include_paths.push(path()),
            "-isystem" => self.system_folders.push(path()),
            "--sysroot" => settings.sysroot = Some(path()),
            "--target" | "-target" => self.triple = target_of_triple(value),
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
        self.command.settings.defines.push(flag.to_string());
    }

    fn take_single_word(&mut self, word: &str) {
        let command = &mut self.command;
        if let Some(level) = word.strip_prefix("-O") {
            command.settings.opt = Some(Opt::nearest_to(level));
            return;
        }

        match command.settings.flags.take(word) {
            Ok(true) => {}
            Ok(false) => command.other_words.push(word.into()),
            Err(fault) => command.faults.push(fault),
        }
    }

    fn finish(self) -> GccCommand {
        let mut command = self.command;
        let settings = &mut command.settings;
        settings.include_paths.extend(self.system_folders);

        command.faults.extend(settings.settle_target().err());
        settings.target = settings.target.take().or(self.triple);
        settings.flags.add_defaults_of_gcc();
        command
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
        "riscv64" => Some(Target::Rv64.into()),
        // `riscv-none-elf-gcc` is made for microcontrollers.
        "riscv32" | "riscv" => Some(Target::Rv32.into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(command: &str) -> Settings {
        let words: Vec<_> = command.split(' ').map(String::from).collect();
        build_command(&words, Path::new("/os/build")).settings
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
        for (command, target) in [
            ("ccache /opt/riscv64/bin/riscv32-esp-elf-gcc", Some("rv32")),
            ("riscv64-unknown-elf-gcc -march=rv32imac", Some("rv32imac")),
            ("riscv-none-elf-gcc -mabi=lp64", Some("rv64gc/lp64")),
            (
                "riscv64-unknown-elf-gcc -march=rv32ec -mabi=ilp32e",
                Some("rv32"),
            ),
            ("clang --target=riscv32", Some("rv32")),
            ("gcc -march=native -c riscv32-board.c", None),
        ] {
            let name = read(command).target.map(String::from);
            assert_eq!(name.as_deref(), target, "{command}");
        }
    }

    #[test]
    fn the_last_level_holds() {
        assert_eq!(read("cc -O0 -Os").opt(), Opt::Os);
        assert_eq!(read("cc -Ofast").opt(), Opt::O3);
        assert_eq!(read("cc -O3 -O").opt(), Opt::O1);
    }
}
