//! A simple points-to analysis in SSA form: traces each pointer to its *root*, the object that it
//! points into.
//!
//! ```text
//! p = address [array]         p: the slot `array`
//! q = offset p, i             q: the same, since an offset stays inside its object
//! g = address [@table]        g: the global `table`
//! r = phi(B1: q, B2: g)       r: unknown, since two roots meet
//! s = load [r]                s: unknown
//! ```

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Base, BinaryOp, Function, Global, Op, Operand, Reg, Slot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Root {
    Slot(Slot),
    Global(Global),
    /// The caller's pointer, which cannot lead into this frame.
    Parameter,
    Unknown,
}

/// The root of each register that has a definition.
pub(super) fn find(function: &Function) -> SecondaryMap<Reg, Option<Root>> {
    let mut flow = Flow {
        derived: SecondaryMap::with_capacity(function.regs.len()),
        worklist: Vec::new(),
    };
    for &parameter in &function.parameters {
        flow.add_root(parameter, Root::Parameter);
    }
    for inst in function.insts() {
        flow.add_instruction(&inst.op);
    }

    let mut roots = SecondaryMap::with_capacity(function.regs.len());
    while let Some((reg, arriving)) = flow.worklist.pop() {
        let merged = match roots[reg] {
            Some(known) if known != arriving => Root::Unknown,
            _ => arriving,
        };

        if roots[reg] != Some(merged) {
            roots[reg] = Some(merged);
            for &dst in &flow.derived[reg] {
                flow.worklist.push((dst, merged));
            }
        }
    }
    roots
}

/// Where roots start, and how they pass from one register to another.
struct Flow {
    /// The registers that get their root from each register.
    derived: SecondaryMap<Reg, SmallVec<[Reg; 4]>>,
    /// Roots that have reached a register, and have yet to be passed on.
    worklist: Vec<(Reg, Root)>,
}

impl Flow {
    fn add_instruction(&mut self, op: &Op) {
        match *op {
            Op::Copy { dst, src } => self.add_edge(src, dst),
            Op::Binary {
                dst,
                op: BinaryOp::Offset,
                left,
                ..
            } => self.add_edge(left, dst),
            Op::Phi { dst, ref sources } => {
                for &(_, source) in sources {
                    self.add_edge(source, dst);
                }
            }
            Op::AddressOf { dst, address } => match address.base {
                Base::Reg(pointer) => self.add_edge(pointer.into(), dst),
                Base::Slot(slot) => self.add_root(dst, Root::Slot(slot)),
                Base::Global(global) => self.add_root(dst, Root::Global(global)),
            },
            _ => {
                for &dst in op.defs() {
                    self.add_root(dst, Root::Unknown);
                }
            }
        }
    }

    fn add_edge(&mut self, source: Operand, dst: Reg) {
        match source {
            Operand::Reg(source) => self.derived[source].push(dst),
            Operand::Const(_) => self.add_root(dst, Root::Unknown),
        }
    }

    fn add_root(&mut self, reg: Reg, root: Root) {
        self.worklist.push((reg, root));
    }
}
