//! The verifier: checks the invariants that every pass relies on and must keep.

use cranelift_entity::SecondaryMap;

use super::{
    Access, Address, Base, BinaryOp, Block, Call, Callee, Const, Exit, Function, Names, Op,
    Operand, Reg,
};
use super::{Type, UnaryOp};
use crate::analysis::{Cfg, Dominators};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A register may be assigned many times, and there are no phis.
    ThreeAddress,
    /// Each register has one definition, which dominates its uses. A phi has one source for each predecessor.
    Ssa,
}

/// The error names the first block and instruction that is wrong.
pub fn verify(function: &Function, form: Form) -> Result<(), String> {
    if function.blocks.is_empty() {
        return Err("there is no entry block".into());
    }
    let checker = Checker {
        function,
        word: Type::word(function.target),
    };
    for (id, block) in &function.blocks {
        let phis = if form == Form::Ssa {
            block.phi_count()
        } else {
            0
        };
        for (index, inst) in block.insts.iter().enumerate() {
            let mut is_known = inst
                .op
                .defs()
                .iter()
                .all(|&reg| function.regs.is_valid(reg));
            inst.op
                .for_each_use(|&reg| is_known &= function.regs.is_valid(reg));
            if !is_known {
                return Err(format!(
                    "{id}: instruction {index} names a register that does not exist"
                ));
            }
            let fault = |what| {
                Err(format!(
                    "{id}: `{}` {what}",
                    Names::new(function).op(&inst.op)
                ))
            };
            if inst.op.is_phi() && index >= phis {
                return fault("is out of place");
            } else if !checker.op(&inst.op) {
                return fault("has the wrong types");
            }
        }
        let fault = |what| {
            Err(format!(
                "{id}: `{}` {what}",
                Names::new(function).exit(&block.exit)
            ))
        };
        if block
            .exit
            .successors()
            .iter()
            .any(|&to| to == Function::ENTRY || !function.blocks.is_valid(to))
        {
            return fault("leads to the entry or to no block");
        } else if !checker.exit(&block.exit) {
            return fault("has the wrong types");
        }
    }
    if form == Form::Ssa {
        single_assignment(function)
    } else {
        Ok(())
    }
}

struct Checker<'a> {
    function: &'a Function,
    word: Type,
}

impl Checker<'_> {
    fn is(&self, operand: impl Into<Operand>, ty: Type) -> bool {
        let operand = operand.into();
        self.function.type_of(operand) == ty
            && operand
                .as_const()
                .is_none_or(|it| it == Const::new(ty, it.bits))
    }

    fn address(&self, address: Address) -> bool {
        match address.base {
            Base::Reg(reg) => self.is(reg, self.word),
            Base::Slot(slot) => self.function.slots.is_valid(slot),
            Base::Global(global) => self.function.globals.is_valid(global),
        }
    }

    fn access(&self, value: Operand, access: Access, address: Address) -> bool {
        self.is(value, access.ty()) && self.address(address)
    }

    fn call(&self, call: &Call) -> bool {
        call.fixed.is_none_or(|fixed| fixed <= call.arguments.len())
            && match call.callee {
                Callee::Direct(global) => self.function.globals.is_valid(global),
                Callee::Indirect(pointer) => self.is(pointer, self.word),
            }
    }

    fn comparison(&self, is_unsigned: bool, left: Operand, right: Operand) -> bool {
        let ty = self.function.type_of(left);
        self.is(left, ty) && self.is(right, ty) && !(ty.is_float() && is_unsigned)
    }

    fn op(&self, op: &Op) -> bool {
        let ty = op
            .defs()
            .first()
            .map_or(Type::I32, |&dst| self.function.regs[dst].ty);
        match *op {
            Op::Copy { src, .. } => self.is(src, ty),
            Op::Unary { op, src, .. } => converts(op, self.function.type_of(src), ty),
            Op::Binary {
                op, left, right, ..
            } => {
                let takes_floats = matches!(
                    op,
                    BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div
                );
                let fits = if op == BinaryOp::Offset {
                    ty == self.word
                } else {
                    takes_floats || !ty.is_float()
                };
                fits && self.is(left, ty) && self.is(right, ty)
            }
            Op::Compare {
                test, left, right, ..
            } => ty == Type::I32 && self.comparison(test.is_unsigned(), left, right),
            Op::AddressOf { address, .. } => ty == self.word && self.address(address),
            Op::Load {
                dst,
                access,
                address,
                ..
            } => self.access(dst.into(), access, address),
            Op::Store {
                value,
                access,
                address,
                ..
            } => self.access(value, access, address),
            Op::Clear { address, align, .. } => self.address(address) && align.is_power_of_two(),
            Op::CopyMemory {
                to, from, align, ..
            } => self.address(to) && self.address(from) && align.is_power_of_two(),
            Op::Call(ref call) => self.call(call),
            Op::Phi { ref sources, .. } => sources.iter().all(|&(_, source)| self.is(source, ty)),
            Op::Line { .. } => ty == Type::I32,
            Op::VariadicArea { .. } => ty == self.word && self.function.variadic,
            Op::Alloca { size, below, .. } => {
                ty == self.word && self.is(size, ty) && below.is_none_or(|below| self.is(below, ty))
            }
            Op::CheckIndex { index, .. } => !self.function.type_of(index).is_float(),
            Op::Forget(base) => matches!(base, Base::Reg(_)) || self.address(Address::new(base)),
        }
    }

    fn exit(&self, exit: &Exit) -> bool {
        let results = &self.function.results;
        match exit {
            &Exit::Branch {
                test, left, right, ..
            } => self.comparison(test.is_unsigned(), left, right),
            Exit::Table { index, targets } => self.is(*index, self.word) && !targets.is_empty(),
            Exit::Return(values) => {
                (values.is_empty() || values.len() == results.len())
                    && values
                        .iter()
                        .zip(results)
                        .all(|(&value, &ty)| self.is(value, ty))
            }
            Exit::TailCall(call) => self.call(call),
            Exit::Jump(_) | Exit::Unreachable | Exit::Trap => true,
        }
    }
}

fn converts(op: UnaryOp, from: Type, to: Type) -> bool {
    let floats = (from.is_float(), to.is_float());
    match op {
        UnaryOp::Neg => from == to,
        UnaryOp::Not => from == to && !to.is_float(),
        UnaryOp::SignExtend8 | UnaryOp::SignExtend16 => (from, to) == (Type::I32, Type::I32),
        UnaryOp::SignExtend | UnaryOp::ZeroExtend => (from, to) == (Type::I32, Type::I64),
        UnaryOp::Truncate => (from, to) == (Type::I64, Type::I32),
        UnaryOp::SignedToFloat | UnaryOp::UnsignedToFloat => floats == (false, true),
        UnaryOp::FloatToSigned | UnaryOp::FloatToUnsigned => floats == (true, false),
        UnaryOp::FloatToFloat => floats == (true, true) && from != to,
        UnaryOp::Reinterpret => floats.0 != floats.1 && from.bytes() == to.bytes(),
    }
}

fn single_assignment(function: &Function) -> Result<(), String> {
    let name = |reg| Names::new(function).reg(reg).to_owned();
    let mut definitions: SecondaryMap<Reg, Option<(Block, usize)>> = SecondaryMap::new();
    function
        .parameters
        .iter()
        .for_each(|&reg| definitions[reg] = Some((Function::ENTRY, 0)));
    for (id, block) in &function.blocks {
        for (index, inst) in block.insts.iter().enumerate() {
            if let Some(&reg) = inst
                .op
                .defs()
                .iter()
                .find(|&&reg| definitions[reg].replace((id, index + 1)).is_some())
            {
                return Err(format!("{id}: `{}` is defined twice", name(reg)));
            }
        }
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    for &id in cfg.reverse_postorder() {
        let (block, mut uses) = (&function.blocks[id], Vec::new());
        for (index, inst) in block.insts.iter().enumerate() {
            let Op::Phi { dst, sources } = &inst.op else {
                inst.op.for_each_use(|&reg| uses.push((reg, id, index)));
                continue;
            };
            let mut edges: Vec<_> = sources.iter().map(|source| source.0).collect();
            edges.sort_unstable();
            if edges != cfg.predecessors(id) {
                return Err(format!(
                    "{id}: the phi of `{}` does not match the predecessors",
                    name(*dst)
                ));
            }
            uses.extend(
                sources
                    .iter()
                    .filter_map(|&(from, source)| Some((source.as_reg()?, from, usize::MAX))),
            );
        }
        block
            .exit
            .for_each_use(|&reg| uses.push((reg, id, usize::MAX)));
        for (reg, place, index) in uses {
            let reaches = |(home, after)| {
                if home == place {
                    after <= index
                } else {
                    dominators.dominates(home, place)
                }
            };
            if !definitions[reg].is_some_and(reaches) {
                return Err(format!(
                    "{id}: no definition of `{}` dominates its use",
                    name(reg)
                ));
            }
        }
    }
    Ok(())
}
