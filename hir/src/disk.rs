//! The file system: which file a path names, whether that file has changed, and its text.

use std::fs::{File, Metadata};
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use glassc_syntax::{MAX_FILE_BYTES, Refusal, Text};

/// The folder in which the built-in headers appear to lie. No disk has it.
pub const BUILT_IN_FOLDER: &str = "<glassc>";

/// The limit on a text, and room for the three bytes of a byte order mark.
const MAX_BYTES_ON_DISK: u64 = MAX_FILE_BYTES as u64 + 3;
/// The coarsest clock among common file systems. Two writes within one tick may leave the same time
/// on a file.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// The one name of a file: its path with no link and no `..` in it. The file need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    // Only a path that exists can be resolved, so find the longest start of it that does.
    let resolved = path.ancestors().find_map(|existing| {
        let rest = path.strip_prefix(existing).ok()?;
        Some(existing.canonicalize().ok()?.join(rest))
    });
    normalised(resolved.as_deref().unwrap_or(path))
}

/// Removes `.` and `..`. Links stay, except before a `..`, which leads to the parent of the link's
/// target.
pub fn normalised(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || result.file_name().is_none() {
            result.push(component);
            continue;
        }

        if result.is_symlink() {
            result = result.canonicalize().unwrap_or(result);
        }
        result.pop();
    }
    result
}

/// What a path led to at one moment. Two stamps can show that a file is unchanged without reading
/// it.
#[derive(Clone, Debug)]
pub struct Stamp {
    real_path: PathBuf,
    /// `None` if nothing was there.
    state: Option<State>,
    taken: SystemTime,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct State {
    bytes: u64,
    changed: SystemTime,
    /// Tells apart two files that were written in the same tick.
    inode: u64,
}

impl State {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            bytes: metadata.len(),
            changed: last_change(&metadata),
            inode: inode(&metadata),
        })
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self {
            taken: SystemTime::now(),
            real_path: real_path(path),
            state: State::of(path),
        }
    }

    pub fn real_path(&self) -> &Path {
        &self.real_path
    }

    /// Whether the file is surely as it was.
    pub fn still_holds(&self, later: &Self) -> bool {
        self.was_at_rest() && self.real_path == later.real_path && self.state == later.state
    }

    /// Whether `path` surely leads to the same bytes as before. It does not follow the path's links
    /// one by one, so it is quicker than taking a second stamp.
    pub fn has_same_content(&self, path: &Path) -> bool {
        self.was_at_rest() && self.state == State::of(path)
    }

    /// As in Git's index, a stamp taken just after a write proves nothing: a second write may follow
    /// in the same tick.
    fn was_at_rest(&self) -> bool {
        self.state.is_none_or(|state| {
            let age = self.taken.duration_since(state.changed);
            age.is_ok_and(|age| age > CLOCK_TICK)
        })
    }
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> u64 {
    0
}

/// The file's `ctime`. Unlike the time of modification, it also moves with a rename or a change of
/// permissions, and a copy never keeps it.
#[cfg(unix)]
fn last_change(metadata: &Metadata) -> SystemTime {
    use std::os::unix::fs::MetadataExt;

    let seconds = metadata.ctime().try_into().unwrap_or_default();
    let nanoseconds = metadata.ctime_nsec().try_into().unwrap_or_default();
    SystemTime::UNIX_EPOCH + Duration::new(seconds, nanoseconds)
}

#[cfg(not(unix))]
fn last_change(metadata: &Metadata) -> SystemTime {
    metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH)
}

/// Why a path gives no text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum NoText {
    /// No file is to be seen there, so a search goes on.
    Missing,
    Refused(Refusal),
}

/// The text of the regular file at `path`.
pub(crate) fn read(path: &Path) -> Result<Text, NoText> {
    let unreadable =
        |error: std::io::Error| NoText::Refused(Refusal::Unreadable(error.to_string()));
    let metadata = path.metadata().map_err(|error| match error.kind() {
        ErrorKind::NotFound => NoText::Missing,
        _ if path.is_symlink() => unreadable(error),
        _ => NoText::Missing,
    })?;

    if metadata.is_dir() {
        return Err(NoText::Missing);
    }
    // A device or a pipe might never end.
    if !metadata.is_file() {
        let reason = "it is not a regular file".into();
        return Err(NoText::Refused(Refusal::Unreadable(reason)));
    }
    if metadata.len() > MAX_BYTES_ON_DISK {
        return Err(NoText::Refused(Refusal::TooLarge));
    }

    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES_ON_DISK + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    Ok(decode(&bytes))
}

/// A file's bytes as text, without a byte order mark. Bytes that are not UTF-8 become U+FFFD.
pub fn decode(bytes: &[u8]) -> Text {
    Text::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}
