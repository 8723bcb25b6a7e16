//! Runs the binary as a user would.

pub(crate) mod lsp;
pub(crate) mod manual;
pub(crate) mod qemu;

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) const GLASSC: &str = env!("CARGO_BIN_EXE_glassc");

/// A path below the repository's root.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    /// `None` after a signal.
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    pub(crate) fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();

        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A program need not read its input.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });

        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub(crate) fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }
}

/// A temporary folder in which commands run.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("NO_COLOR", "1");
        command
    }

    /// `arguments` are separated by spaces.
    pub(crate) fn glassc(&self, arguments: &str) -> Outcome {
        self.glassc_with_input(arguments, "")
    }

    pub(crate) fn glassc_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        Outcome::of(
            self.command(GLASSC).args(arguments.split_whitespace()),
            input.as_ref(),
        )
    }
}

/// Whether all the programs are installed. If not, the test says that it is skipped, or fails where
/// `GLASSC_REQUIRE_TOOLS` is set.
pub(crate) fn has_tools(programs: &[&str]) -> bool {
    let Some(missing) = programs
        .iter()
        .find(|program| Command::new(program).arg("--version").output().is_err())
    else {
        return true;
    };
    assert!(
        std::env::var_os("GLASSC_REQUIRE_TOOLS").is_none(),
        "`{missing}` is not installed"
    );

    // The test harness would swallow `eprintln!`.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    _ = writeln!(
        std::io::stderr(),
        "skipped {test}: `{missing}` is not installed"
    );
    false
}

/// The seeds that a property test tries. `GLASSC_SEEDS=100..2000` replaces the usual few.
pub(crate) fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(chosen) = std::env::var("GLASSC_SEEDS") else {
        return usual;
    };

    let (first, end) = chosen
        .split_once("..")
        .expect("GLASSC_SEEDS is a range, such as 0..100");
    first.parse().unwrap()..end.parse().unwrap()
}
