//! What the process that runs a program leaves for the server: its faults, and its counts.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::problem::Problem;
use super::simulation::Simulation;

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

/// How often each part of one file ran.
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
    /// The offset at which the line ends.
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
        let json = std::fs::read(folder.join(FILE_NAME)).ok()?;
        serde_json::from_slice(&json).ok()
    }

    /// Replaces the record in one step, so that a run that is killed leaves a whole one.
    fn write(&self, folder: &Path) -> io::Result<()> {
        let draft = folder.join("draft.json");
        std::fs::write(&draft, serde_json::to_vec(self)?)?;
        std::fs::rename(draft, folder.join(FILE_NAME))
    }
}

/// Keeps the record in a job's folder up to date.
pub(crate) struct Keeper<'a> {
    folder: &'a Path,
    pub(super) record: Record,
    next_save: Instant,
}

impl<'a> Keeper<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self {
            folder,
            record: Record::default(),
            next_save: Instant::now(),
        }
    }

    pub(crate) fn record_simulation(
        &mut self,
        simulation: &Simulation,
        problems: Vec<Problem>,
        is_final: bool,
    ) {
        if self.note(problems, is_final) {
            self.record.files = simulation.line_counts();
            self.save();
        }
    }

    /// Takes the new problems, and tells whether it is time to count and to save.
    pub(super) fn note(&mut self, problems: Vec<Problem>, is_final: bool) -> bool {
        let is_due = is_final || !problems.is_empty() || Instant::now() >= self.next_save;
        self.record.faults.extend(problems);
        self.record.is_final = is_final;
        is_due
    }

    pub(super) fn save(&mut self) {
        // This fails if the server does not want the record, and has removed the folder.
        self.record.write(self.folder).ok();
        self.next_save = Instant::now() + SAVE_INTERVAL;
    }
}
