//! The two formats in which a build lists its flags.
//!
//! A `compile_commands.json` has an entry for each source. The entry gives the command as a list of
//! `arguments`, or as one `command` that is quoted as for a shell:
//!
//! ```json
//! [{ "directory": "/xv6", "file": "kernel/vm.c", "command": "gcc -O -I. -c kernel/vm.c" }]
//! ```
//!
//! A `compile_flags.txt` has one word on each line, and holds for every file.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use glassc_hir::real_path;
use serde::Deserialize;

use super::flags::{GccCommand, build_command};
use crate::config::{DialectName, Opt, dialect_of};

pub(super) enum Commands {
    ForEachFile(Vec<Entry>),
    ForAllFiles { folder: PathBuf, words: Vec<String> },
}

#[derive(Deserialize)]
pub(super) struct Entry {
    /// Where the command runs.
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    #[serde(default)]
    command: String,
}

impl Commands {
    /// `text` is that of the file at `path`.
    pub(super) fn parse(path: &Path, text: &str) -> Result<Self, String> {
        let folder = path.parent().unwrap_or(path);
        if path.extension().is_some_and(|ending| ending == "txt") {
            return Ok(Self::ForAllFiles {
                folder: folder.into(),
                words: text.lines().map(|line| line.trim().into()).collect(),
            });
        }

        let mut entries: Vec<Entry> =
            serde_json::from_str(text).map_err(|error| error.to_string())?;

        // The flags of assembly and C++ files are not meant for C.
        entries.retain(|entry| dialect_of(&entry.file) == Some(DialectName::C));
        for entry in &mut entries {
            entry.directory = folder.join(&entry.directory);
            entry.file = real_path(&entry.directory.join(&entry.file));
        }
        Ok(Self::ForEachFile(entries))
    }

    pub(super) fn command_for(&self, file: &Path) -> GccCommand {
        match self {
            Self::ForAllFiles { folder, words } => build_command(words, folder),
            Self::ForEachFile(entries) => {
                let nearest = nearest_entry(entries, &real_path(file));
                nearest.map(Entry::read).unwrap_or_default()
            }
        }
    }
}

/// The file's own entry, or else the one that is most like it. Of equal ones, the first.
fn nearest_entry<'a>(entries: &'a [Entry], file: &Path) -> Option<&'a Entry> {
    entries.iter().min_by_key(|entry| {
        let pairs = entry.file.components().zip(file.components());
        let shared = pairs.take_while(|(left, right)| left == right).count();
        let has_other_name = entry.file.file_stem() != file.file_stem();
        let depth = entry.file.components().count();
        (Reverse(shared), has_other_name, depth)
    })
}

impl Entry {
    fn read(&self) -> GccCommand {
        let mut command = build_command(&self.words(), &self.directory);

        // This is a whole command, and without `-O` a compiler does not optimise.
        command.settings.opt.get_or_insert(Opt::O0);
        command
    }

    fn words(&self) -> Vec<String> {
        match &self.arguments {
            Some(arguments) => arguments.clone(),
            None => shlex::Shlex::new(&self.command).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn defines(database: &str, file: &str) -> Vec<String> {
        let commands = Commands::parse(Path::new("/os/build/compile_commands.json"), database);
        commands
            .unwrap()
            .command_for(Path::new(file))
            .settings
            .defines
    }

    #[test]
    fn a_command_is_split_as_a_shell_would() {
        let database = r#"[{ "directory": "/os", "file": "a.c",
            "command": "cc -DA=\\\"x\\\" '-DB=1 + 2' -D \"C=$(date)\" a.c" }]"#;

        let expected = ["A=\"x\"", "B=1 + 2", "C=$(date)"];
        assert_eq!(defines(database, "/os/a.c"), expected);
    }

    #[test]
    fn a_file_without_an_entry_takes_the_nearest() {
        let database = r#"[
            { "directory": "..", "file": "user/start.S", "arguments": ["cc", "-DASSEMBLY"] },
            { "directory": "..", "file": "user/lib/io.c", "arguments": ["cc", "-DLIBRARY"] },
            { "directory": "..", "file": "user/cat.c", "arguments": ["cc", "-DCAT"] },
            { "directory": "..", "file": "user/ls.c", "arguments": ["cc", "-DLS"] },
            { "directory": ".", "file": "../kernel/vm.c", "arguments": ["cc", "-DKERNEL"] }
        ]"#;

        assert_eq!(defines(database, "/os/user/ls.c"), ["LS"]);
        assert_eq!(defines(database, "/os/user/ls.h"), ["LS"]);
        assert_eq!(defines(database, "/os/user/start.c"), ["CAT"]);
        assert_eq!(defines(database, "/os/kernel/disk/new.c"), ["KERNEL"]);
    }
}
