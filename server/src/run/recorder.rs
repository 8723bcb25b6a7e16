//! Writes down a run for the editor: its faults, and how often each piece of the source ran.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use glassc_backend::interpret::{Process, Site};
use glassc_backend::ir::Origin;
use glassc_hir::real_path;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::session::File;
use super::{Problem, Session};

const FILE_NAME: &str = "record.json";
/// A run that is killed outright loses the counts of at most this long.
const SAVE_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) faults: Vec<Problem>,
    pub(super) files: Vec<Counts>,
    /// Whether the program did nothing more after this was written.
    pub(super) is_final: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Counts {
    /// A real path.
    pub(super) path: Option<PathBuf>,
    /// Each line that has code, in order.
    pub(super) lines: Vec<LineCount>,
    /// Each expression and statement, in order.
    pub(super) ranges: Vec<RangeCount>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LineCount {
    pub(super) end: u32,
    /// That of its busiest instruction.
    pub(super) count: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RangeCount {
    pub(super) start: u32,
    pub(super) end: u32,
    /// How often the blocks that hold its code were entered, if that is the same for all.
    pub(super) count: Option<u64>,
}

impl Record {
    pub(super) fn read(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(FILE_NAME)).ok()?).ok()
    }

    /// Replaces the record in one step, so that a run that is killed leaves a whole one.
    fn write(&self, folder: &Path) -> io::Result<()> {
        let draft = folder.join("draft.json");
        std::fs::write(&draft, serde_json::to_vec(self)?)?;
        std::fs::rename(draft, folder.join(FILE_NAME))
    }
}

/// A function's instructions, and the file that holds its text.
struct Body {
    /// A position in [`Record::files`].
    file: usize,
    /// The position of the file that was compiled. Each that includes a header has its own copy of the functions there.
    unit: usize,
    /// The first is the function's name.
    pieces: Vec<Piece>,
}

struct Piece {
    origin: Origin,
    block: usize,
    range: (u32, u32),
    line_end: u32,
}

/// Keeps the record in a job's folder up to date.
pub(crate) struct Recorder<'a> {
    folder: &'a Path,
    /// In the interpreter's order.
    bodies: Vec<Body>,
    record: Record,
    next_save: Instant,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(folder: &'a Path, session: &Session<'_>) -> Self {
        let mut record = Record::default();
        let mut positions = FxHashMap::default();
        let mut bodies = Vec::new();
        for (unit, file) in session.files.0.iter().enumerate() {
            for function in 0..file.parts.functions.len() {
                let (path, pieces) = pieces_of(file, function);
                let file = *positions.entry(path).or_insert_with_key(|path| {
                    let path = path.as_deref().map(real_path);
                    record.files.push(Counts {
                        path,
                        ..Counts::default()
                    });
                    record.files.len() - 1
                });
                bodies.push(Body { file, unit, pieces });
            }
        }

        Self {
            folder,
            bodies,
            record,
            next_save: Instant::now(),
        }
    }

    pub(crate) fn record(&mut self, process: &Process<'_>, problems: Vec<Problem>, is_final: bool) {
        let is_due = is_final || !problems.is_empty() || Instant::now() >= self.next_save;
        self.record.faults.extend(problems);
        self.record.is_final = is_final;
        if !is_due {
            return;
        }

        let blocks = process.block_counts().collect();
        self.count_lines(process, &blocks);
        self.count_ranges(&blocks);
        // The server removes the folder when it does not want the record.
        _ = self.record.write(self.folder);
        self.next_save = Instant::now() + SAVE_INTERVAL;
    }

    fn count_lines(&mut self, process: &Process<'_>, blocks: &FxHashMap<usize, Vec<u64>>) {
        let mut sites = FxHashMap::<Site, u64>::default();
        for (site, count) in process.instruction_counts() {
            let busiest = sites.entry(site).or_default();
            *busiest = count.max(*busiest);
        }

        let mut in_units = FxHashMap::<_, u64>::default();
        for (function, body) in self.bodies.iter().enumerate() {
            for (
                position,
                &Piece {
                    origin, line_end, ..
                },
            ) in body.pieces.iter().enumerate()
            {
                let count = match position {
                    0 => blocks.get(&function).map(|counts| counts[0]),
                    _ => sites.get(&Site { function, origin }).copied(),
                };
                let busiest = in_units
                    .entry((body.file, body.unit, line_end))
                    .or_default();
                *busiest = count.unwrap_or(0).max(*busiest);
            }
        }

        let mut files = vec![BTreeMap::<u32, u64>::new(); self.record.files.len()];
        for ((file, _, line_end), count) in in_units {
            *files[file].entry(line_end).or_default() += count;
        }
        for (counts, lines) in self.record.files.iter_mut().zip(files) {
            counts.lines = lines
                .into_iter()
                .map(|(end, count)| LineCount { end, count })
                .collect();
        }
    }

    fn count_ranges(&mut self, blocks: &FxHashMap<usize, Vec<u64>>) {
        let mut files = vec![BTreeMap::<_, Option<u64>>::new(); self.record.files.len()];
        for (function, body) in self.bodies.iter().enumerate() {
            for piece in &body.pieces {
                let count = blocks
                    .get(&function)
                    .map_or(0, |counts| counts[piece.block]);
                let common = files[body.file].entry(piece.range).or_insert(Some(count));
                *common = common.filter(|&common| common == count);
            }
        }

        for (counts, ranges) in self.record.files.iter_mut().zip(files) {
            let ranges = ranges.into_iter();
            counts.ranges = ranges
                .map(|((start, end), count)| RangeCount { start, end, count })
                .collect();
        }
    }
}

/// The path of the file that holds a function's text, and the function's pieces there.
fn pieces_of(file: &File<'_>, position: usize) -> (Option<PathBuf>, Vec<Piece>) {
    let File { source, parts, .. } = file;
    let function = parts.functions[position];
    let home = parts
        .span(position, function.origin)
        .header
        .filter(|_| parts.is_in_header(position));
    let home = home.map(|(header, _)| header);
    let text = home
        .as_ref()
        .map_or(source.unit.text(source.db), |header| &header.text);

    let mut origins = vec![(function.origin, 0)];
    for (block, data) in function.blocks.values().enumerate() {
        origins.extend(data.insts.iter().map(|inst| (inst.origin, block)));
        origins.push((data.exit_origin, block));
    }

    let piece = |(origin, block)| {
        let span = parts.span(position, origin);
        let range = match &home {
            None => span.range,
            Some(home) => {
                span.header
                    .filter(|(header, _)| header.path == home.path)?
                    .1
            }
        };
        let line_end = text.line(text.line_of(range.start)).end;
        Some(Piece {
            origin,
            block,
            range: (range.start, range.end),
            line_end,
        })
    };
    let pieces = origins.into_iter().filter_map(piece).collect();

    let path = match &home {
        Some(header) => Some(header.path.to_path_buf()),
        None => source.unit.options(source.db).path.clone(),
    };
    (path, pieces)
}
