//! The two output streams of an interpreted program, which the reports of its faults share.

use std::cell::RefCell;
use std::io::{self, IsTerminal, Write};

use super::Failure;
use super::write::FileId;

/// Of a longer line only the start is remembered. No prompt is that long.
const LONGEST_LINE: usize = 1 << 12;

/// Whether standard output and standard error lead to the same place.
pub(super) fn streams_are_one_file() -> bool {
    FileId::of("/dev/stdout".as_ref()) == FileId::of("/dev/stderr".as_ref())
}

#[derive(Default)]
pub(super) struct Screen {
    /// Whether what belongs on standard error goes to standard output.
    is_merged: bool,
    /// Whether the user sees the two streams mixed.
    is_shared: bool,
    /// What has been written since the last newline.
    last_line: RefCell<Vec<u8>>,
    /// The first write that failed.
    failure: RefCell<Option<io::Error>>,
}

impl Screen {
    pub(super) fn of_command() -> Self {
        Self {
            is_shared: streams_are_one_file() || io::stderr().is_terminal(),
            ..Self::default()
        }
    }

    pub(super) fn of_editor(is_merged: bool) -> Self {
        Self {
            is_merged,
            is_shared: true,
            ..Self::default()
        }
    }

    pub(super) fn output(&self) -> impl Write {
        Stream {
            screen: self,
            sink: Box::new(io::stdout()),
            is_followed: self.is_shared,
        }
    }

    pub(super) fn errors(&self) -> impl Write {
        let sink: Box<dyn Write> = if self.is_merged {
            Box::new(io::stdout())
        } else {
            Box::new(io::stderr())
        };
        Stream {
            screen: self,
            sink,
            is_followed: true,
        }
    }

    /// Writes lines of glassc's own, which may have colours. They start on a new line.
    pub(super) fn report(&self, lines: &str) {
        let is_mid_line = !self.last_line.take().is_empty();
        let start = if is_mid_line { "\n" } else { "" };
        _ = if self.is_merged {
            write!(anstream::stdout(), "{start}{lines}")
        } else {
            write!(anstream::stderr(), "{start}{lines}")
        };
    }

    /// Fails if some of the program's output was lost.
    pub(super) fn check(&self) -> Result<(), Failure> {
        super::write::printed(self.failure.take().map_or(Ok(()), Err))
    }

    /// The text that the cursor follows.
    #[cfg(unix)]
    pub(super) fn last_line(&self) -> String {
        let line = self.last_line.borrow();
        let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&line)).to_string();
        text.rsplit('\r').next().unwrap_or_default().into()
    }

    fn follow(&self, written: &[u8]) {
        let mut line = self.last_line.borrow_mut();
        let newline = written.iter().rposition(|&byte| byte == b'\n');
        if newline.is_some() {
            line.clear();
        }

        let room = LONGEST_LINE - line.len();
        line.extend(written[newline.map_or(0, |at| at + 1)..].iter().take(room));
    }

    fn note<T>(&self, outcome: io::Result<T>) -> io::Result<T> {
        outcome.map_err(|error| {
            let kind = error.kind();
            self.failure.borrow_mut().get_or_insert(error);
            kind.into()
        })
    }
}

struct Stream<'a> {
    screen: &'a Screen,
    sink: Box<dyn Write>,
    /// Whether it goes where the reports do.
    is_followed: bool,
}

impl Write for Stream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.screen.note(self.sink.write_all(bytes))?;
        if self.is_followed {
            self.screen.follow(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.screen.note(self.sink.flush())
    }
}
