//! The machine code after each stage of the code generator. Values and blocks have their names in the IR.

use glassc_backend::codegen::{Entry, Snapshot};
use glassc_backend::emit;
use glassc_backend::machine::{Block, Function};
use glassc_backend::queries::{code, middle};
use glassc_hir::Item;
use glassc_syntax::Text;

use super::report::{Report, Version};
use crate::config::RegisterLimit;
use crate::views::{Line, Origins, Request};

/// Gives `None` if the function has errors.
pub(super) fn add_stages<'db>(
    request: &Request<'db>,
    item: Item<'db>,
    report: &mut Report<'_>,
) -> Option<()> {
    let Request { db, level, .. } = *request;
    let values = code::value_names(db, item, level)?;
    let origins = Origins::new(db, item, &middle::optimised(db, item, level)?.inlined);
    let registers = RegisterLimit::allowed(request.registers);

    let mut is_first = true;
    code::watch_stages(db, item, level, registers, &mut |stage, snapshot| {
        let (Snapshot::Blocks(function) | Snapshot::Listed(function, _)) = snapshot;
        let mut listing = Listing {
            function,
            names: values.of(function),
            origins: &origins,
            text: request.unit.text(db),
            version: Version {
                is_translation: std::mem::take(&mut is_first),
                ..Version::default()
            },
        };

        match snapshot {
            Snapshot::Blocks(_) => listing.add_blocks(),
            Snapshot::Listed(_, entries) => listing.add_entries(entries),
        }
        report.add(stage, listing.version);
    })
}

struct Listing<'a> {
    function: &'a Function,
    /// For each register.
    names: Vec<String>,
    origins: &'a Origins<'a>,
    text: &'a Text,
    version: Version,
}

impl Listing<'_> {
    /// The blocks that can be reached, in the order of their numbers.
    fn add_blocks(&mut self) {
        let (origins, text) = (self.origins, self.text);
        let line_numbers = |origin| origins.line_number(text, origin);
        let mut blocks = self.function.blocks_in_order();
        blocks.sort_unstable();

        for block in blocks {
            self.add_label(block);
            let texts = emit::unallocated(self.function, block, &self.names, &line_numbers);
            for (inst, text) in self.function.blocks[block].insts.iter().zip(texts) {
                self.add_instruction(origins.line(text, inst.origin));
            }
        }
    }

    fn add_entries(&mut self, entries: &[Entry]) {
        let (origins, text) = (self.origins, self.text);
        let line_numbers = |origin| origins.line_number(text, origin);

        for entry in entries {
            match entry {
                Entry::Label(block) => self.add_label(*block),
                Entry::Inst(inst) => {
                    let text = emit::listed(self.function, inst, &self.names, &line_numbers);
                    self.add_instruction(origins.line(text, inst.origin));
                }
            }
        }
    }

    fn add_label(&mut self, block: Block) {
        self.version
            .lines
            .push(Line::new(format!("{block}:"), None));
    }

    fn add_instruction(&mut self, line: Line) {
        self.version.lines.push(line);
        self.version.size += 1;
    }
}
