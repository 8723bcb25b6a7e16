//! Where control goes in finished code, which is a list and has no blocks any more.

use cranelift_entity::SecondaryMap;

use crate::codegen::Entry;
use crate::machine::{Block, Function, Imm, Inst, Opcode};

pub(super) struct Flow<'a> {
    function: &'a Function,
    entries: &'a [Entry],
    /// The position of each label among the entries.
    positions: SecondaryMap<Block, usize>,
}

impl<'a> Flow<'a> {
    pub(super) fn new(function: &'a Function, entries: &'a [Entry]) -> Self {
        let mut positions = SecondaryMap::new();
        for (position, entry) in entries.iter().enumerate() {
            if let Entry::Label(label) = *entry {
                positions[label] = position;
            }
        }

        Self {
            function,
            entries,
            positions,
        }
    }

    /// The positions that may come after this one. Even a call that never returns has the next.
    pub(super) fn successors(&self, position: usize) -> impl Iterator<Item = usize> {
        let (labels, goes_on) = match &self.entries[position] {
            Entry::Label(_) => (&[][..], true),
            Entry::Inst(inst) => (self.targets(inst), self.may_go_on(inst)),
        };

        let next = Some(position + 1).filter(|&next| goes_on && next < self.entries.len());
        labels
            .iter()
            .map(|&label| self.positions[label])
            .chain(next)
    }

    fn targets(&self, inst: &'a Inst) -> &'a [Block] {
        match &inst.imm {
            Imm::Label(label) => std::slice::from_ref(label),
            Imm::Table(table) if inst.op == Opcode::Jr => &self.function.tables[*table as usize],
            _ => &[],
        }
    }

    fn may_go_on(&self, inst: &Inst) -> bool {
        use Opcode::{Ebreak, J, Jr, Jump};

        if let Imm::Text(line, _) = inst.imm {
            let text = self.function.globals[line].name.as_str();
            return !matches!(text, "mret" | "sret" | "uret");
        }
        !matches!(inst.op, J | Jump | Jr | Ebreak) && !inst.leaves_function()
    }
}
