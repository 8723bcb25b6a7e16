//! Writes results: to files, which a failure or a signal leaves whole, and to standard output.

use std::fs::{Metadata, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use super::Failure;
use crate::run::cleanup::uninterrupted;

/// Writes to standard output.
pub(crate) fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    printed(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// The same, for text with colours, which only a terminal gets.
pub(super) fn print_styled(text: &str) -> Result<(), Failure> {
    let mut stdout = anstream::stdout().lock();
    let outcome = stdout.write_all(text.as_bytes());
    printed(outcome.and_then(|()| stdout.flush()))
}

/// What a write to standard output means for the command. A reader that has seen enough, such as
/// `head`, is no failure.
pub(super) fn printed(outcome: io::Result<()>) -> Result<(), Failure> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Usage(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Replaces a file's contents, so that a failure leaves the old ones whole. Links to the file,
/// symbolic or hard, show the new contents. A device is simply written to.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let outcome = match std::fs::metadata(path) {
        Ok(old) if !old.is_file() => std::fs::write(path, bytes),
        Ok(old) if has_other_names(&old) => uninterrupted(|| overwrite(path, &old, bytes)),
        Ok(old) => uninterrupted(|| replace(path, &old, bytes)),
        Err(_) => uninterrupted(|| std::fs::write(path, bytes)),
    };
    outcome.map_err(|error| Failure::Usage(format!("cannot write {}: {error}", path.display())))
}

/// Writes a new file, and gives it the old one's name.
fn replace(path: &Path, old: &Metadata, bytes: &[u8]) -> io::Result<()> {
    let real = path.canonicalize()?;
    let mut new = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    new.write_all(bytes)?;
    new.as_file().set_permissions(old.permissions())?;
    new.persist(real).map(drop).map_err(|failure| failure.error)
}

/// Writes into the file itself. What goes beyond its old end is written first, so a full disk
/// changes nothing.
fn overwrite(path: &Path, old: &Metadata, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    let (within, beyond) = bytes.split_at(bytes.len().min(old.len() as usize));

    file.seek(SeekFrom::End(0))?;
    if let Err(error) = file.write_all(beyond) {
        file.set_len(old.len())?;
        return Err(error);
    }

    file.rewind()?;
    file.write_all(within)?;
    file.set_len(bytes.len() as u64)
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// What all the names of one file have in common.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct FileId {
    #[cfg(unix)]
    device: u64,
    #[cfg(unix)]
    inode: u64,
    #[cfg(not(unix))]
    real_path: std::path::PathBuf,
}

impl FileId {
    #[cfg(unix)]
    pub(super) fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        let file = std::fs::metadata(path).ok()?;
        Some(Self {
            device: file.dev(),
            inode: file.ino(),
        })
    }

    #[cfg(not(unix))]
    pub(super) fn of(path: &Path) -> Option<Self> {
        let real_path = path.canonicalize().ok()?;
        Some(Self { real_path })
    }
}
