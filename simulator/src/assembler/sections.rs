//! Sections, and places in them.
//!
//! The size of most things is known as they are read. The rest are *gaps*: the padding of an
//! alignment, and the room that a branch needs if it turns out to be far. So a [`Position`] counts
//! the fixed bytes and the gaps before it, and becomes an offset when `layout` has sized the gaps.

use super::diagnostic::Span;
use crate::image::Access;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Section {
    pub(crate) name: String,
    pub(crate) kind: SectionKind,
    pub(crate) alignment: u64,
    /// The data, in order. What no run and no instruction covers is zero.
    pub(crate) runs: Vec<Run>,
    pub(crate) end: Position,
    pub(super) gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SectionKind {
    Code,
    Constants,
    Variables,
    ThreadLocal,
    /// It has an unknown name and no flags. An instruction makes it code.
    Unstated,
    /// It is no part of the running program, as debug information is not.
    Discarded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) section: usize,
    gaps: usize,
    fixed: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) at: Position,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gap {
    pub(super) at: Position,
    pub(super) kind: GapKind,
    pub(super) span: Span,
    pub(super) size: u64,
    /// The sizes of this gap and of those before it.
    pub(super) total: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GapKind {
    /// No padding is added if it would take more than `most` bytes.
    Align {
        alignment: u64,
        most: u64,
        fill: Option<u8>,
    },
    /// Up to this offset in the section.
    Org { offset: u64, fill: Option<u8> },
    /// After a branch. These are indices of its instruction and its fixup.
    Branch { instruction: usize, fixup: usize },
}

const KINDS_BY_PREFIX: &[(&str, SectionKind)] = &[
    (".text", SectionKind::Code),
    (".rodata", SectionKind::Constants),
    (".srodata", SectionKind::Constants),
    (".data", SectionKind::Variables),
    (".sdata", SectionKind::Variables),
    (".bss", SectionKind::Variables),
    (".sbss", SectionKind::Variables),
    (".tdata", SectionKind::ThreadLocal),
    (".tbss", SectionKind::ThreadLocal),
    (".debug", SectionKind::Discarded),
    (".eh_frame", SectionKind::Discarded),
    (".note", SectionKind::Discarded),
    (".comment", SectionKind::Discarded),
    (".llvm", SectionKind::Discarded),
];

impl SectionKind {
    /// `flags` are the letters of `.section`, such as `ax`.
    pub(super) fn of(name: &str, flags: &str) -> Self {
        let by_name = KINDS_BY_PREFIX
            .iter()
            .find(|(prefix, _)| name.starts_with(prefix));
        match by_name.map(|&(_, kind)| kind) {
            Some(SectionKind::Discarded) => SectionKind::Discarded,
            _ if flags.contains('x') => SectionKind::Code,
            _ if flags.contains('T') => SectionKind::ThreadLocal,
            _ if flags.contains('w') => SectionKind::Variables,
            Some(kind) => kind,
            None if flags.contains('a') => SectionKind::Constants,
            None => SectionKind::Unstated,
        }
    }

    pub(crate) fn access(self) -> Option<Access> {
        match self {
            SectionKind::Code => Some(Access::Execute),
            SectionKind::Constants => Some(Access::ReadOnly),
            SectionKind::Variables | SectionKind::ThreadLocal | SectionKind::Unstated => {
                Some(Access::Write)
            }
            SectionKind::Discarded => None,
        }
    }
}

impl Position {
    pub(super) fn plus(self, bytes: u64) -> Self {
        Self {
            fixed: self.fixed + bytes,
            ..self
        }
    }

    pub(super) fn fixed_distance(self, to: Position) -> Option<i64> {
        let is_fixed = (self.section, self.gaps) == (to.section, to.gaps);
        is_fixed.then(|| to.fixed as i64 - self.fixed as i64)
    }
}

impl Section {
    pub(super) fn new(index: usize, name: String, kind: SectionKind) -> Self {
        let end = Position {
            section: index,
            gaps: 0,
            fixed: 0,
        };
        Self {
            name,
            kind,
            alignment: 1,
            runs: Vec::new(),
            end,
            gaps: Vec::new(),
        }
    }

    pub(crate) fn offset(&self, position: Position) -> u64 {
        position.fixed + self.gaps[..position.gaps].last().map_or(0, |gap| gap.total)
    }

    pub(crate) fn size(&self) -> u64 {
        self.offset(self.end)
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        match self.runs.last_mut() {
            Some(run) if run.at.plus(run.bytes.len() as u64) == self.end => run.bytes.extend(bytes),
            _ => self.runs.push(Run {
                at: self.end,
                bytes: bytes.into(),
            }),
        }
        self.skip(bytes.len() as u64);
    }

    pub(super) fn skip(&mut self, bytes: u64) {
        self.end = self.end.plus(bytes);
    }

    pub(super) fn push_gap(&mut self, kind: GapKind, span: Span) {
        self.gaps.push(Gap {
            at: self.end,
            kind,
            span,
            size: 0,
            total: 0,
        });
        self.end.gaps += 1;
    }
}
