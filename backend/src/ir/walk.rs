//! What an instruction reads and writes, and where a block leads.
//!
//! For `x = add a, 1`, `uses()` is `[a]` and `defs()` is `[x]`.

use smallvec::SmallVec;

use super::{Address, Base, Block, Call, Callee, Exit, Op, Operand, Reg};

/// Defines `for_each_use`, and with `mut` its twin for renaming registers, so that the two agree.
macro_rules! operand_walkers {
    ($name:ident $(, $mutable:tt)?) => {
        impl Op {
            /// Visits each register that is read. A phi's sources count, though they are read on
            /// its edges.
            pub fn $name(&$($mutable)? self, mut visit: impl FnMut(&$($mutable)? Reg)) {
                match self {
                    Self::Copy { src, .. }
                    | Self::Unary { src, .. }
                    | Self::CheckIndex { index: src, .. } => src.$name(&mut visit),
                    Self::Binary { left, right, .. } | Self::Compare { left, right, .. } => {
                        left.$name(&mut visit);
                        right.$name(&mut visit);
                    }
                    Self::AddressOf { address, .. }
                    | Self::Load { address, .. }
                    | Self::Clear { address, .. } => address.$name(&mut visit),
                    Self::Store { value, address, .. } => {
                        value.$name(&mut visit);
                        address.$name(&mut visit);
                    }
                    Self::CopyMemory { to, from, .. } => {
                        to.$name(&mut visit);
                        from.$name(&mut visit);
                    }
                    Self::Call(call) => call.$name(&mut visit),
                    Self::Asm(asm) => {
                        for input in &$($mutable)? asm.inputs {
                            input.$name(&mut visit);
                        }
                    }
                    Self::Phi { sources, .. } => {
                        for (_, source) in sources {
                            source.$name(&mut visit);
                        }
                    }
                    Self::Alloca { size, below, .. } => {
                        size.$name(&mut visit);
                        if let Some(below) = below {
                            visit(below);
                        }
                    }
                    Self::Line { .. } | Self::VariadicArea { .. } | Self::Forget(_) => {}
                }
            }
        }

        impl Exit {
            pub fn $name(&$($mutable)? self, mut visit: impl FnMut(&$($mutable)? Reg)) {
                match self {
                    Self::Branch { left, right, .. } => {
                        left.$name(&mut visit);
                        right.$name(&mut visit);
                    }
                    Self::Table { index, .. } => index.$name(&mut visit),
                    Self::Return(values) => {
                        for value in values {
                            value.$name(&mut visit);
                        }
                    }
                    Self::TailCall(call) => call.$name(&mut visit),
                    Self::Jump(_) | Self::Unreachable | Self::Trap => {}
                }
            }
        }

        impl Call {
            fn $name(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Reg)) {
                if let Callee::Indirect(callee) = &$($mutable)? self.callee {
                    callee.$name(visit);
                }
                for argument in &$($mutable)? self.arguments {
                    argument.$name(visit);
                }
            }
        }

        impl Operand {
            fn $name(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Reg)) {
                if let Self::Reg(reg) = self {
                    visit(reg);
                }
            }
        }

        impl Address {
            fn $name(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? Reg)) {
                if let Base::Reg(reg) = &$($mutable)? self.base {
                    visit(reg);
                }
            }
        }
    };
}

operand_walkers!(for_each_use);
operand_walkers!(for_each_use_mut, mut);

impl Op {
    /// The registers that are read, in the order of the operands.
    pub fn uses(&self) -> SmallVec<[Reg; 4]> {
        let mut uses = SmallVec::new();
        self.for_each_use(|&reg| uses.push(reg));
        uses
    }

    /// Whether it stores, or calls something that may.
    pub(crate) fn may_write_memory(&self) -> bool {
        match self {
            Self::Store { .. } | Self::Clear { .. } | Self::CopyMemory { .. } | Self::Call(_) => {
                true
            }
            Self::Asm(asm) => asm.template.touches_memory,
            _ => false,
        }
    }

    /// The registers that are written.
    pub fn defs(&self) -> &[Reg] {
        match self {
            Self::Copy { dst, .. }
            | Self::Unary { dst, .. }
            | Self::Binary { dst, .. }
            | Self::Compare { dst, .. }
            | Self::AddressOf { dst, .. }
            | Self::Load { dst, .. }
            | Self::Phi { dst, .. }
            | Self::Line { dst }
            | Self::VariadicArea { dst }
            | Self::Alloca { dst, .. }
            | Self::Forget(Base::Reg(dst)) => std::slice::from_ref(dst),
            Self::Call(call) => &call.results,
            Self::Asm(asm) => &asm.outputs,
            Self::Store { .. }
            | Self::Clear { .. }
            | Self::CopyMemory { .. }
            | Self::CheckIndex { .. }
            | Self::Forget(_) => &[],
        }
    }
}

impl Exit {
    /// The registers that are read, in the order of the operands.
    pub fn uses(&self) -> SmallVec<[Reg; 4]> {
        let mut uses = SmallVec::new();
        self.for_each_use(|&reg| uses.push(reg));
        uses
    }

    /// For a branch, the true edge comes first. A block may appear more than once.
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        match self {
            Self::Jump(target) => [*target].into_iter().collect(),
            Self::Branch {
                then, otherwise, ..
            } => [*then, *otherwise].into(),
            Self::Table { targets, .. } => targets.as_slice().into(),
            Self::Return(_) | Self::TailCall(_) | Self::Unreachable | Self::Trap => SmallVec::new(),
        }
    }
}
