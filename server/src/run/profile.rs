//! What a run leaves for the editor: its faults, and how often each piece of the source ran.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use glassc_backend::interpret::Process;
use glassc_syntax::{FileRange, Text};
use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

use super::{Problem, Session, job};

/// A run that is killed loses the counts of at most this long.
const SAVE_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub(crate) faults: Vec<Problem>,
    /// The end of each line that has code, and the count of its busiest block, in order.
    lines: Vec<(u32, u64)>,
    /// The start and the end of each expression or statement, in order, with the least and the greatest count of
    /// the blocks that hold its code.
    ranges: Vec<((u32, u32), (u64, u64))>,
}

/// Keeps the profile in a job's folder up to date.
pub(crate) struct Recorder<'a> {
    folder: &'a Path,
    text: &'a Text,
    /// For each function, the range of each instruction and the block that holds it.
    functions: Vec<Vec<(FileRange, usize)>>,
    profile: Profile,
    next_save: Instant,
}

impl<'a> Recorder<'a> {
    pub(crate) fn new(
        folder: &'a Path,
        text: &'a Text,
        Session { parts, .. }: &Session<'_>,
    ) -> Self {
        let ranges = parts
            .functions
            .iter()
            .enumerate()
            .map(|(position, function)| {
                let origins = function
                    .blocks
                    .values()
                    .enumerate()
                    .flat_map(|(block, data)| {
                        data.insts
                            .iter()
                            .map(|inst| inst.origin)
                            .chain([data.exit_origin])
                            .map(move |origin| (origin, block))
                    });
                let spans = origins
                    .chain([(function.origin, 0)])
                    .map(|(origin, block)| (parts.span(position, origin), block));
                let is_own = !parts.is_in_header(position);
                spans
                    .filter(|_| is_own)
                    .map(|(span, block)| (span.range, block))
                    .collect()
            });
        Self {
            folder,
            text,
            functions: ranges.collect(),
            profile: Profile::default(),
            next_save: Instant::now(),
        }
    }

    pub(crate) fn record(
        &mut self,
        process: &Process<'_>,
        problems: Vec<Problem>,
        has_ended: bool,
    ) {
        let is_due = has_ended || !problems.is_empty() || Instant::now() >= self.next_save;
        self.profile.faults.extend(problems);
        if is_due {
            self.count(process);
            // The server removes the folder when it no longer wants the profile.
            _ = job::save(self.folder, &self.profile);
            self.next_save = Instant::now() + SAVE_INTERVAL;
        }
    }

    fn count(&mut self, process: &Process<'_>) {
        let counts: BTreeMap<_, _> = process.block_counts().collect();
        let (mut lines, mut ranges) = (BTreeMap::new(), BTreeMap::new());
        for (function, pieces) in self.functions.iter().enumerate() {
            for &(range, block) in pieces {
                let count = counts.get(&function).map_or(0, |counts| counts[block]);
                let busiest = lines
                    .entry(self.text.line(self.text.line_of(range.start)).end)
                    .or_default();
                *busiest = count.max(*busiest);
                let (least, greatest) = ranges
                    .entry((range.start, range.end))
                    .or_insert((count, count));
                (*least, *greatest) = (count.min(*least), count.max(*greatest));
            }
        }
        (self.profile.lines, self.profile.ranges) =
            (lines.into_iter().collect(), ranges.into_iter().collect());
    }
}

impl Profile {
    pub(crate) fn label(count: u64) -> String {
        format!("{}×", HumanCount(count))
    }

    /// The offset and the text of each hint in a part of the file.
    pub(crate) fn hints(&self, range: FileRange) -> impl Iterator<Item = (u32, String)> {
        let lines = &self.lines[self.lines.partition_point(|line| line.0 < range.start)..];
        lines
            .iter()
            .take_while(move |line| line.0 <= range.end)
            .map(|&(offset, count)| (offset, Self::label(count)))
    }

    /// How often a block made from these pieces of the source ran. Going by the source lets the graph of any pass
    /// have counts. A piece whose code is spread over blocks with different counts tells nothing.
    pub(crate) fn count(&self, pieces: impl Iterator<Item = FileRange>) -> Option<u64> {
        let count = |range: FileRange| {
            let position = self
                .ranges
                .binary_search_by_key(&(range.start, range.end), |entry| entry.0)
                .ok()?;
            let (least, greatest) = self.ranges[position].1;
            (least == greatest).then_some(least)
        };
        pieces.filter_map(count).min()
    }
}
