//! Starts the user's compiler on a program, without a shell, and takes what it wrote.
//!
//! The compiler may do anything. So it runs in a process group of its own, which is ended
//! afterwards, and it prints into files, whose sizes are watched. A pipe could be held open by a
//! process that it leaves behind.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::transcript::{printable, shortened};
use super::{Emits, Finding, Mishap, Step};
use crate::run::cleanup::{OwnedGroup, PrivateFolder};

const SOURCE: &str = "{in}";
const OUTPUT: &str = "{out}";
/// What only a shell would understand.
const SHELL_WORDS: [&str; 9] = ["<", ">", ">>", "2>", "2>&1", "|", "&&", "||", ";"];

/// For its output and its messages together.
const MAX_WRITTEN_BYTES: u64 = 64 << 20;
/// Of its messages, a failure shows the last lines.
const SHOWN_LINES: usize = 12;
const SHOWN_BYTES: u64 = 16 << 10;

pub(crate) struct Compiler {
    /// The program and its arguments, with their placeholders.
    words: Vec<String>,
    emits: Emits,
    /// Held while it runs. Many compilers keep a scratch file under a fixed name.
    turn: Option<Mutex<()>>,
}

/// The files of one run.
struct Scratch {
    output: PathBuf,
    /// What it prints, unless that is its output.
    messages: PathBuf,
    _folder: PrivateFolder,
}

impl Compiler {
    /// `command` is split as a shell would split it.
    pub(crate) fn new(command: &str, emits: Emits, is_parallel: bool) -> Result<Self, String> {
        let words = shlex::split(command).ok_or("the command of --compiler has an open quote")?;

        if let Some(word) = words
            .iter()
            .find(|word| SHELL_WORDS.contains(&word.as_str()))
        {
            return Err(format!(
                "--compiler starts no shell, so `{word}` means nothing there; use a script. \
                 Without `{OUTPUT}`, the compiler's standard output is taken"
            ));
        }
        if !words.iter().skip(1).any(|word| word.contains(SOURCE)) {
            return Err(format!(
                "the command of --compiler needs `{SOURCE}` for the program, \
                 as in 'build/compiler -riscv {SOURCE} -o {OUTPUT}'"
            ));
        }

        Ok(Self {
            words,
            emits,
            turn: (!is_parallel).then(Mutex::default),
        })
    }

    pub(crate) fn compile(&self, source: &Path, limit: Duration) -> Result<String, Mishap> {
        let folder = PrivateFolder::new("glassc-compiler")?;
        let scratch = Scratch {
            output: folder
                .path()
                .join("output")
                .with_extension(self.emits.ending()),
            messages: folder.path().join("messages"),
            _folder: folder,
        };

        let (code, complaint) = match self.run(source, &scratch, limit)? {
            Err(stopped) => stopped,
            Ok(status) if status.code().is_none() => ("crash", format!("crashed with {status}")),
            Ok(status) if !status.success() => ("error", format!("failed with {status}")),
            Ok(_) => match scratch.written() {
                Some(text) => return Ok(text),
                None if self.names_output() => {
                    ("no-output", format!("wrote nothing to `{OUTPUT}`"))
                }
                None => (
                    "no-output",
                    format!("printed nothing, and its command has no `{OUTPUT}`"),
                ),
            },
        };

        let message = format!("the compiler {complaint}{}", scratch.last_messages()?);
        Err(Finding::new(Step::Compile, code, message).into())
    }

    /// Gives its exit status, or a code and the reason why it was stopped.
    fn run(
        &self,
        source: &Path,
        scratch: &Scratch,
        limit: Duration,
    ) -> Result<Result<ExitStatus, (&'static str, String)>, Mishap> {
        let mut command = self.command(source, scratch)?;
        let _turn =
            (self.turn.as_ref()).map(|turn| turn.lock().unwrap_or_else(PoisonError::into_inner));
        let mut group =
            OwnedGroup::spawn(&mut command).map_err(|error| self.cannot_start(&error))?;
        let start = Instant::now();

        loop {
            let status = group.try_wait()?;
            if scratch.size() > MAX_WRITTEN_BYTES {
                return Ok(Err((
                    "flood",
                    format!("wrote more than {} MiB", MAX_WRITTEN_BYTES >> 20),
                )));
            }
            if let Some(status) = status {
                return Ok(Ok(status));
            }
            if start.elapsed() > limit {
                let seconds = limit.as_secs();
                return Ok(Err((
                    "timeout",
                    format!("did not end in {seconds} s; --timeout gives it longer"),
                )));
            }

            // Most compilers end within milliseconds, and shrinking starts hundreds.
            let pause = start.elapsed() / 16;
            std::thread::sleep(pause.clamp(Duration::from_micros(200), Duration::from_millis(10)));
        }
    }

    fn command(&self, source: &Path, scratch: &Scratch) -> io::Result<Command> {
        // A name that starts with `-` must not look like an option.
        let is_like_option = source.as_os_str().as_encoded_bytes().starts_with(b"-");
        let source = Path::new(if is_like_option { "." } else { "" }).join(source);

        let messages = File::create(&scratch.messages)?;
        let printed = if self.names_output() {
            messages.try_clone()?
        } else {
            File::create(&scratch.output)?
        };

        let arguments = self.words[1..]
            .iter()
            .map(|word| filled(word, &source, &scratch.output));
        let mut command = Command::new(&self.words[0]);
        command
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(printed)
            .stderr(messages);
        Ok(command)
    }

    fn names_output(&self) -> bool {
        self.words.iter().any(|word| word.contains(OUTPUT))
    }

    fn cannot_start(&self, error: &io::Error) -> Mishap {
        let program = &self.words[0];
        let is_here = error.kind() == ErrorKind::NotFound
            && !program.contains('/')
            && Path::new(program).is_file();
        let advice = if is_here {
            format!("; write `./{program}` for the file in this folder")
        } else {
            String::new()
        };
        Mishap::Call(format!(
            "cannot start the compiler `{program}`: {error}{advice}"
        ))
    }
}

/// A word with its placeholders replaced. A path is never searched for placeholders.
fn filled(word: &str, source: &Path, output: &Path) -> OsString {
    let mut filled = OsString::new();
    for (position, part) in word.split(SOURCE).enumerate() {
        if position > 0 {
            filled.push(source);
        }
        for (position, piece) in part.split(OUTPUT).enumerate() {
            if position > 0 {
                filled.push(output);
            }
            filled.push(piece);
        }
    }
    filled
}

impl Scratch {
    fn size(&self) -> u64 {
        let size = |path| std::fs::metadata(path).map_or(0, |file| file.len());
        size(&self.output) + size(&self.messages)
    }

    /// `None` if the output is missing or blank.
    fn written(&self) -> Option<String> {
        let bytes = self
            .output
            .is_file()
            .then(|| std::fs::read(&self.output))?
            .ok()?;
        let text = String::from_utf8_lossy(&bytes);
        (!text.trim().is_empty()).then(|| text.into_owned())
    }

    /// Each line comes after a line break.
    fn last_messages(&self) -> io::Result<String> {
        let mut file = File::open(&self.messages)?;
        file.seek(SeekFrom::Start(
            file.metadata()?.len().saturating_sub(SHOWN_BYTES),
        ))?;
        let mut tail = Vec::new();
        file.take(SHOWN_BYTES).read_to_end(&mut tail)?;

        let tail = anstream::adapter::strip_bytes(&tail).into_vec();
        let lines: Vec<_> = tail
            .trim_ascii_end()
            .split_inclusive(|&byte| byte == b'\n')
            .collect();

        let mut text = String::new();
        for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
            text += &format!("\n| {}", shortened(&printable(line.trim_ascii_end())));
        }
        Ok(text)
    }
}
