//! Writes down a run for the editor: its faults, and how often each piece of the source ran.
//!
//! The interpreter counts blocks and instructions. This file turns those into counts of the source.
//! A line gets the count of its busiest instruction:
//!
//! ```text
//! for (int i = 0; i < 3; i++)    4×    `i < 3` is tested four times
//!     sum += i;                  3×
//! ```

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use glassc_backend::interpret::{Process, Site};
use glassc_backend::ir::Origin;
use glassc_hir::real_path;
use glassc_syntax::FileRange;
use rustc_hash::FxHashMap;

use super::files::File;
use super::problem::Problem;
use super::record::{Counts, Keeper, LineCount, RangeCount};
use super::session::Session;

/// A function's instructions, and the file that holds its text.
struct Body {
    /// A position among the record's files.
    file: usize,
    /// The position of the file that was compiled. Each file that includes a header has its own
    /// copy of the header's functions.
    unit: usize,
    /// The first is the function's name.
    pieces: Vec<Piece>,
}

/// An instruction, and the text that it was made from.
struct Piece {
    origin: Origin,
    block: usize,
    range: FileRange,
    line_end: u32,
}

/// A line, as it was compiled for one unit. The fields are those of [`Body`] and [`Piece`].
#[derive(PartialEq, Eq, Hash)]
struct CompiledLine {
    file: usize,
    unit: usize,
    line_end: u32,
}

/// How often each block was entered, by the number of its function.
type BlockCounts = FxHashMap<usize, Vec<u64>>;

/// Keeps the record of an interpreted run up to date.
pub(crate) struct Recorder<'a> {
    keeper: Keeper<'a>,
    /// In the interpreter's order.
    bodies: Vec<Body>,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(folder: &'a Path, session: &Session<'_>) -> Self {
        let mut keeper = Keeper::new(folder);
        let record = &mut keeper.record;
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

        Self { keeper, bodies }
    }

    pub(crate) fn record(&mut self, process: &Process<'_>, problems: Vec<Problem>, is_final: bool) {
        if self.keeper.note(problems, is_final) {
            let blocks = process.block_counts().collect();
            self.count_lines(process, &blocks);
            self.count_ranges(&blocks);
            self.keeper.save();
        }
    }

    /// A line of a header is compiled for several units, and their counts add up.
    fn count_lines(&mut self, process: &Process<'_>, blocks: &BlockCounts) {
        let mut files = vec![BTreeMap::<u32, u64>::new(); self.keeper.record.files.len()];
        for (line, count) in self.busiest_on_each_line(process, blocks) {
            *files[line.file].entry(line.line_end).or_default() += count;
        }

        for (counts, lines) in self.keeper.record.files.iter_mut().zip(files) {
            counts.lines = lines
                .into_iter()
                .map(|(end, count)| LineCount { end, count })
                .collect();
        }
    }

    fn busiest_on_each_line(
        &self,
        process: &Process<'_>,
        blocks: &BlockCounts,
    ) -> FxHashMap<CompiledLine, u64> {
        let mut sites = FxHashMap::<Site, u64>::default();
        for (site, count) in process.instruction_counts() {
            let busiest = sites.entry(site).or_default();
            *busiest = count.max(*busiest);
        }

        let mut lines = FxHashMap::<CompiledLine, u64>::default();
        for (function, body) in self.bodies.iter().enumerate() {
            for (position, piece) in body.pieces.iter().enumerate() {
                let origin = piece.origin;
                let count = match position {
                    // The function's name has the count of its first block.
                    0 => blocks.get(&function).map(|counts| counts[0]),
                    _ => sites.get(&Site { function, origin }).copied(),
                };

                let line = CompiledLine {
                    file: body.file,
                    unit: body.unit,
                    line_end: piece.line_end,
                };
                let busiest = lines.entry(line).or_default();
                *busiest = count.unwrap_or(0).max(*busiest);
            }
        }
        lines
    }

    /// A range has a count only if all the blocks that hold its code agree.
    fn count_ranges(&mut self, blocks: &BlockCounts) {
        let mut files = vec![BTreeMap::<_, Option<u64>>::new(); self.keeper.record.files.len()];
        for (function, body) in self.bodies.iter().enumerate() {
            for piece in &body.pieces {
                let count = blocks
                    .get(&function)
                    .map_or(0, |counts| counts[piece.block]);
                let key = (piece.range.start, piece.range.end);
                let common = files[body.file].entry(key).or_insert(Some(count));
                if *common != Some(count) {
                    *common = None;
                }
            }
        }

        for (counts, ranges) in self.keeper.record.files.iter_mut().zip(files) {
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

    // The header that defines the function, if it is not the file itself.
    let home = match parts.span(position, function.origin).header {
        Some((header, _)) if parts.is_in_header(position) => Some(header),
        _ => None,
    };
    let text = match &home {
        Some(header) => &header.text,
        None => source.unit.text(source.db),
    };

    let mut origins = vec![(function.origin, 0)];
    for (block, data) in function.blocks.values().enumerate() {
        origins.extend(data.insts.iter().map(|inst| (inst.origin, block)));
        origins.push((data.exit_origin, block));
    }

    let mut pieces = Vec::new();
    for (origin, block) in origins {
        let span = parts.span(position, origin);
        let range = match (&home, span.header) {
            (None, _) => span.range,
            (Some(home), Some((header, range))) if header.path == home.path => range,
            _ => continue,
        };
        let line_end = text.line(text.line_of(range.start)).end;
        pieces.push(Piece {
            origin,
            block,
            range,
            line_end,
        });
    }

    let path = match &home {
        Some(header) => Some(header.path.to_path_buf()),
        None => source.unit.options(source.db).path.clone(),
    };
    (path, pieces)
}
