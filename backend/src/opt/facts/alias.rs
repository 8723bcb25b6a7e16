//! Alias analysis in SSA form: which accesses may touch the same bytes.
//!
//! Each pointer is traced to its root, the object that it points into. Then three rules decide:
//! - Accesses from the same base overlap if their offsets do: `[p]` is not `[p + 4]`.
//! - Two objects never overlap: `a[i]` is not `b[j]`.
//! - A pointer of unknown root can reach only an object whose address *escapes*: is stored, passed,
//!   returned or turned into a number.

use cranelift_entity::{PrimaryMap, SecondaryMap};
use smol_str::SmolStr;

use super::callees::Callees;
use super::effects::{Effects, Footprint};
pub(crate) use super::place::Place;
use super::program::{ObjectFacts, Program};
use super::roots;
pub(crate) use super::roots::Root;
use crate::ir::{Base, BinaryOp, Call, Exit, Function, Global, Op, Operand, Reg, Slot};

pub(crate) struct Aliases<'a> {
    roots: SecondaryMap<Reg, Option<Root>>,
    slot_escapes: SecondaryMap<Slot, bool>,
    /// Whether this function lets each global escape. Another function may do so too.
    global_escapes: SecondaryMap<Global, bool>,
    globals: PrimaryMap<Global, KnownGlobal<'a>>,
    callees: Callees<'a>,
}

struct KnownGlobal<'a> {
    name: SmolStr,
    is_read_only: bool,
    /// Only for a variable that the file defines.
    object: Option<&'a ObjectFacts>,
}

impl<'a> Aliases<'a> {
    pub(crate) fn new(function: &Function, program: &'a dyn Program) -> Self {
        let callees = Callees::new(function, program);

        let mut globals = PrimaryMap::with_capacity(function.globals.len());
        for (global, info) in &function.globals {
            let may_be_variable =
                info.is_defined && info.bytes.is_none() && !callees.contains(global);
            let object = if may_be_variable {
                program.object(&info.name)
            } else {
                None
            };
            globals.push(KnownGlobal {
                name: info.name.clone(),
                is_read_only: info.is_read_only,
                object,
            });
        }

        let mut aliases = Self {
            roots: roots::find(function),
            slot_escapes: SecondaryMap::new(),
            global_escapes: SecondaryMap::new(),
            globals,
            callees,
        };
        aliases.find_escapes(function);
        aliases
    }

    /// Learns of an instruction that a pass has just made.
    pub(crate) fn note(&mut self, op: &Op) {
        match *op {
            Op::AddressOf { dst, address } => self.roots[dst] = Some(self.root(address.base)),
            Op::Binary {
                dst,
                op: BinaryOp::Offset,
                left: Operand::Reg(pointer),
                ..
            } => self.roots[dst] = self.roots[pointer],
            _ => {}
        }
    }
}

/// Questions about instructions.
impl<'a> Aliases<'a> {
    pub(crate) fn may_read(&self, op: &Op, place: Place) -> bool {
        match op {
            Op::Call(call) => self.may_be_in(place, &self.effects(call).reads),
            Op::Asm(asm) => self.may_be_in(place, &Effects::of_asm(&asm.template).reads),
            _ => Place::read_by(op).is_some_and(|read| self.may_overlap(read, place)),
        }
    }

    pub(crate) fn may_write(&self, op: &Op, place: Place) -> bool {
        let may_overlap = match op {
            Op::Call(call) => self.may_be_in(place, &self.effects(call).writes),
            Op::Asm(asm) => self.may_be_in(place, &Effects::of_asm(&asm.template).writes),
            _ => Place::written_by(op).is_some_and(|written| self.may_overlap(written, place)),
        };
        may_overlap && !self.is_read_only(place)
    }

    pub(crate) fn writes_memory(&self, op: &Op) -> bool {
        match op {
            Op::Call(call) => !self.effects(call).writes.is_empty(),
            Op::Asm(asm) => asm.template.touches_memory,
            _ => Place::written_by(op).is_some(),
        }
    }

    /// Whether `writer` may change the result of `reader`, which is a load or a pure call.
    pub(crate) fn disturbs(&self, writer: &Op, reader: &Op) -> bool {
        if let Some(read) = Place::read_by(reader) {
            self.may_write(writer, read)
        } else if let Some(written) = Place::written_by(writer) {
            self.may_read(reader, written)
        } else if let Op::Call(call) = reader {
            self.writes_memory(writer) && !self.effects(call).reads.is_empty()
        } else {
            false
        }
    }

    /// Whether the instruction is a load or a call that gives the same result for as long as its
    /// operands and the memory that it reads stay the same.
    pub(crate) fn is_plain_read(&self, op: &Op) -> bool {
        match op {
            Op::Call(call) => call.results.len() == 1 && self.effects(call).is_pure(),
            Op::Load { volatile, .. } => !volatile,
            _ => false,
        }
    }

    pub(crate) fn effects(&self, call: &Call) -> &'a Effects {
        self.callees.effects(call)
    }
}

/// Questions about places and objects.
impl<'a> Aliases<'a> {
    fn may_overlap(&self, a: Place, b: Place) -> bool {
        if a.address.base == b.address.base {
            return a.overlaps(b);
        }

        match (self.root(a.address.base), self.root(b.address.base)) {
            (Root::Slot(_), Root::Parameter) | (Root::Parameter, Root::Slot(_)) => false,
            (Root::Parameter | Root::Unknown, other) | (other, Root::Parameter | Root::Unknown) => {
                self.escapes(other)
            }
            (one_object, other_object) => one_object == other_object,
        }
    }

    fn may_be_in(&self, place: Place, footprint: &Footprint) -> bool {
        let root = self.root(place.address.base);
        if footprint.through_pointers && self.escapes(root) {
            return true;
        }

        match root {
            Root::Slot(_) => false,
            Root::Global(global) => footprint.has_name(&self.globals[global].name),
            Root::Parameter | Root::Unknown => footprint.has_any_name(),
        }
    }

    pub(crate) fn is_read_only(&self, place: Place) -> bool {
        let Root::Global(global) = self.root(place.address.base) else {
            return false;
        };

        let known = &self.globals[global];
        known.is_read_only || known.object.is_some_and(|object| object.constant.is_some())
    }

    /// Whether the place can be read even where the program would not have read it.
    pub(crate) fn surely_exists(&self, function: &Function, place: Place) -> bool {
        let object_size = match place.address.base {
            Base::Slot(slot) => function.slots[slot].size,
            Base::Global(global) => self.object(global).map_or(0, |object| object.size),
            Base::Reg(_) => 0,
        };
        place.start() >= 0 && place.end() as u64 <= object_size
    }

    pub(crate) fn root(&self, base: Base) -> Root {
        match base {
            Base::Slot(slot) => Root::Slot(slot),
            Base::Global(global) => Root::Global(global),
            Base::Reg(reg) => self.roots[reg].unwrap_or(Root::Unknown),
        }
    }

    pub(crate) fn object(&self, global: Global) -> Option<&'a ObjectFacts> {
        self.globals[global].object
    }
}

/// Escape analysis.
impl Aliases<'_> {
    /// Whether a pointer of unknown root may reach the object.
    pub(crate) fn escapes(&self, root: Root) -> bool {
        match root {
            Root::Slot(slot) => self.slot_escapes[slot],
            Root::Global(global) => {
                self.lets_escape(global) || self.object(global).is_none_or(|object| object.escapes)
            }
            Root::Parameter | Root::Unknown => true,
        }
    }

    /// Whether this very function lets the global's address escape.
    pub(crate) fn lets_escape(&self, global: Global) -> bool {
        self.global_escapes[global]
    }

    fn find_escapes(&mut self, function: &Function) {
        for block in function.blocks.values() {
            for inst in &block.insts {
                self.find_escapes_in(&inst.op);
            }

            // A branch only compares its operands.
            if !matches!(block.exit, Exit::Branch { .. }) {
                block.exit.for_each_use(|&reg| self.mark_escape(reg.into()));
            }
        }
    }

    /// A pointer escapes where it flows into a value whose root does not tell of it.
    fn find_escapes_in(&mut self, op: &Op) {
        match *op {
            Op::Store { value, .. } => self.mark_escape(value),
            Op::Binary {
                op: BinaryOp::Offset,
                right,
                ..
            } => self.mark_escape(right),

            // The result has the same root.
            Op::Copy { .. } | Op::AddressOf { .. } => {}
            Op::Phi { dst, .. } if self.roots[dst] != Some(Root::Unknown) => {}

            // Nothing of the address is left in the result.
            Op::Compare { .. } | Op::Load { .. } | Op::Clear { .. } | Op::CopyMemory { .. } => {}
            Op::Binary {
                op: BinaryOp::Sub,
                left,
                right,
                ..
            } if self.root_of(left) == self.root_of(right) => {}

            _ => op.for_each_use(|&reg| self.mark_escape(reg.into())),
        }
    }

    fn mark_escape(&mut self, pointer: Operand) {
        match self.root_of(pointer) {
            Some(Root::Slot(slot)) => self.slot_escapes[slot] = true,
            Some(Root::Global(global)) => self.global_escapes[global] = true,
            _ => {}
        }
    }

    fn root_of(&self, operand: Operand) -> Option<Root> {
        self.roots[operand.as_reg()?]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::parse;
    use crate::opt::facts::program::Isolated;

    /// Whether a store to one address may change a load from another.
    fn may_alias(stored: &str, loaded: &str) -> bool {
        let text = format!(
            "function f(parameter: i64, i: i64) {{
              slot private, 16 align 4
              slot shared, 16 align 4
            B0:
              start: i64 = address [private]
              element: i64 = offset start, i
              passed: i64 = address [shared]
              unknown: i64 = call @g(passed)
              store [{stored}], 0
              x = load [{loaded}]
              return
            }}"
        );
        let function = parse(&text).unwrap();

        let [.., store, load] = &function.blocks[Function::ENTRY].insts[..] else {
            unreachable!("the text ends with a store and a load");
        };
        Aliases::new(&function, &Isolated).disturbs(&store.op, &load.op)
    }

    #[test]
    fn offsets_from_one_base_are_compared() {
        assert!(may_alias("unknown", "unknown + 3"));
        assert!(!may_alias("unknown", "unknown + 4"));
    }

    #[test]
    fn a_pointer_stays_inside_its_object() {
        assert!(may_alias("element", "private + 8"));
        assert!(!may_alias("element", "shared + 8"));
    }

    #[test]
    fn an_unknown_pointer_reaches_only_what_has_escaped() {
        assert!(may_alias("unknown", "shared"));
        assert!(!may_alias("unknown", "private"));
    }

    #[test]
    fn a_parameter_does_not_point_into_the_frame() {
        assert!(may_alias("parameter", "@global"));
        assert!(!may_alias("parameter", "shared"));
    }
}
