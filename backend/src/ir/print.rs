//! The IR as text, in the user's own names.
//!
//! A register is an `i32` unless its definition says otherwise, and constants are spelled as in C: `1`, `1L`, `1.0f`,
//! `1.0`. The second variable called `x` is `x#2`, and further registers of one variable are `x.1`, `x.2`.

use std::fmt;

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

use super::{
    Access, Address, Base, BinaryOp, Block, Call, Callee, Const, Exit, Function, Op, Operand,
    Origin,
};
use super::{Reg, Slot, Test, Type, UnaryOp, Variable};

/// Gives an enum a table of spellings, for printing and for parsing.
macro_rules! spellings {
    ($ty:ident: $($variant:ident $text:literal)*) => {
        impl $ty {
            pub fn spelling(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }

            pub(super) fn spelled(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$variant),)* _ => None }
            }
        }

        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.spelling())
            }
        }
    };
}

spellings!(Type: I32 "i32" I64 "i64" F32 "f32" F64 "f64");
spellings!(Test: Eq "==" Ne "!=" Lt "<" Le "<=" Gt ">" Ge ">="
    LtUnsigned "<u" LeUnsigned "<=u" GtUnsigned ">u" GeUnsigned ">=u");
spellings!(UnaryOp: Neg "neg" Not "not" SignExtend8 "sext8" SignExtend16 "sext16" SignExtend "sext" ZeroExtend "zext"
    Truncate "trunc" SignedToFloat "itof" UnsignedToFloat "utof" FloatToSigned "ftoi" FloatToUnsigned "ftou"
    FloatToFloat "ftof" Reinterpret "bits");
spellings!(BinaryOp: Add "add" Sub "sub" Mul "mul" Div "div" DivUnsigned "divu" Rem "rem" RemUnsigned "remu"
    MulHigh "mulh" MulHighUnsigned "mulhu" And "and" Or "or" Xor "xor" Shl "shl" Shr "shr" ShrUnsigned "shru"
    Offset "offset");

impl Access {
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::I8 => ".i8",
            Self::U8 => ".u8",
            Self::I16 => ".i16",
            Self::U16 => ".u16",
            Self::Whole(_) => "",
        }
    }
}

impl fmt::Display for Const {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty {
            Type::I32 => write!(f, "{}", self.bits),
            Type::I64 => write!(f, "{}L", self.bits),
            ty if !self.as_float().is_finite() => write!(f, "0x{:x}.{ty}", self.bits),
            Type::F32 => write!(f, "{:?}f", self.as_float() as f32),
            Type::F64 => write!(f, "{:?}", self.as_float()),
        }
    }
}

/// A line of a function's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub origin: Option<Origin>,
    /// The block that the line belongs to, its label included.
    pub block: Option<Block>,
}

/// A unique name for each register and slot of a function, and the text of its instructions.
pub struct Names<'a> {
    function: &'a Function,
    regs: PrimaryMap<Reg, SmolStr>,
    slots: PrimaryMap<Slot, SmolStr>,
}

impl<'a> Names<'a> {
    pub fn new(function: &'a Function) -> Self {
        let of_regs = function.regs.values().filter_map(|it| it.variable.as_ref());
        let mut variables: Vec<&Variable> = of_regs
            .chain(
                function
                    .slots
                    .values()
                    .filter_map(|it| it.variable.as_ref()),
            )
            .collect();
        variables.sort_by_key(|it| (it.local.is_none(), it.local));

        let (mut stems, mut namesakes) = (FxHashMap::default(), FxHashMap::default());
        for Variable { name, local } in variables {
            stems.entry((name, *local)).or_insert_with(|| {
                let count = *namesakes
                    .entry(name)
                    .and_modify(|count| *count += 1)
                    .or_insert(1);
                (
                    if count == 1 {
                        name.clone()
                    } else {
                        format_smolstr!("{name}#{count}")
                    },
                    0,
                )
            });
        }
        let mut taken = FxHashSet::default();
        let mut name = |variable: &'a Option<Variable>, prefix: &str, index: usize| {
            let Some(variable) = variable else {
                let plain = format_smolstr!("{prefix}{index}");
                return if namesakes.contains_key(&plain) {
                    format_smolstr!("%{plain}")
                } else {
                    plain
                };
            };
            let (stem, version) = stems
                .get_mut(&(&variable.name, variable.local))
                .expect("it was collected");
            loop {
                let name = if *version == 0 {
                    stem.clone()
                } else {
                    format_smolstr!("{stem}.{version}")
                };
                *version += 1;
                if taken.insert(name.clone()) {
                    return name;
                }
            }
        };
        let slots = function
            .slots
            .iter()
            .map(|(slot, it)| name(&it.variable, "slot", slot.index()))
            .collect();
        let regs = function
            .regs
            .iter()
            .map(|(reg, it)| name(&it.variable, "t", reg.index()))
            .collect();
        Self {
            function,
            regs,
            slots,
        }
    }

    pub fn reg(&self, reg: Reg) -> &str {
        &self.regs[reg]
    }

    pub fn slot(&self, slot: Slot) -> &str {
        &self.slots[slot]
    }

    pub fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Reg(reg) => self.reg(reg).into(),
            Operand::Const(constant) => constant.to_string(),
        }
    }

    pub fn base(&self, base: Base) -> String {
        match base {
            Base::Reg(reg) => self.reg(reg).into(),
            Base::Slot(slot) => self.slot(slot).into(),
            Base::Global(global) => format!("@{}", self.function.globals[global].name),
        }
    }

    pub fn address(&self, Address { base, offset }: Address) -> String {
        match offset {
            0 => format!("[{}]", self.base(base)),
            1.. => format!("[{} + {offset}]", self.base(base)),
            _ => format!("[{} - {}]", self.base(base), offset.unsigned_abs()),
        }
    }

    /// One instruction, such as `i = add i, 1`.
    pub fn op(&self, op: &Op) -> String {
        match op.defs() {
            defs if defs.is_empty() || matches!(op, Op::Forget(_)) => self.expression(op),
            defs => format!(
                "{} = {}",
                list(defs, |&reg| self.typed(reg)),
                self.expression(op)
            ),
        }
    }

    /// An instruction without its destination, such as `add i, 1`.
    pub fn expression(&self, op: &Op) -> String {
        let (value, at) = (
            |it: &Operand| self.operand(*it),
            |it: &Address| self.address(*it),
        );
        let mode = |access: &Access, volatile| {
            access.suffix().to_owned() + if volatile { " volatile" } else { "" }
        };
        match op {
            Op::Copy { src, .. } => value(src),
            Op::Unary { op, src, .. } => format!("{op} {}", value(src)),
            Op::Binary {
                op, left, right, ..
            } => format!("{op} {}, {}", value(left), value(right)),
            Op::Compare {
                test, left, right, ..
            } => format!("{} {test} {}", value(left), value(right)),
            Op::AddressOf { address, .. } => format!("address {}", at(address)),
            Op::Load {
                access,
                address,
                volatile,
                ..
            } => format!("load{} {}", mode(access, *volatile), at(address)),
            Op::Store {
                value: it,
                access,
                address,
                volatile,
            } => {
                format!(
                    "store{} {}, {}",
                    mode(access, *volatile),
                    at(address),
                    value(it)
                )
            }
            Op::Clear {
                address,
                size,
                align,
            } => format!("clear {}, {size} align {align}", at(address)),
            Op::CopyMemory {
                to,
                from,
                size,
                align,
            } => format!("move {}, {}, {size} align {align}", at(to), at(from)),
            Op::Call(call) => self.call(call),
            Op::Phi { sources, .. } => format!(
                "phi({})",
                list(sources, |(from, it)| format!("{from}: {}", value(it)))
            ),
            Op::Line { .. } => "line()".into(),
            Op::VariadicArea { .. } => "varargs()".into(),
            Op::Alloca {
                size, below: None, ..
            } => format!("alloca {}", value(size)),
            Op::Alloca {
                size,
                below: Some(below),
                ..
            } => format!("alloca {} below {}", value(size), self.reg(*below)),
            Op::CheckIndex { index, length } => format!("check {} < {length}", value(index)),
            Op::Forget(Base::Reg(reg)) => format!("forget {}", self.typed(*reg)),
            Op::Forget(base) => format!("forget {}", self.base(*base)),
        }
    }

    pub fn exit(&self, exit: &Exit) -> String {
        match exit {
            Exit::Jump(target) => format!("goto {target}"),
            Exit::Branch {
                test,
                left,
                right,
                then,
                otherwise,
            } => {
                format!(
                    "if {} {test} {} goto {then} else {otherwise}",
                    self.operand(*left),
                    self.operand(*right)
                )
            }
            Exit::Table { index, targets } => {
                format!(
                    "table {} goto {}",
                    self.operand(*index),
                    list(targets, Block::to_string)
                )
            }
            Exit::Return(values) if values.is_empty() => "return".into(),
            Exit::Return(values) => format!("return {}", list(values, |it| self.operand(*it))),
            Exit::TailCall(call) => format!("tail {}", self.call(call)),
            Exit::Unreachable => "unreachable".into(),
            Exit::Trap => "trap".into(),
        }
    }

    fn call(&self, call: &Call) -> String {
        let callee = match call.callee {
            Callee::Direct(global) => self.base(Base::Global(global)),
            Callee::Indirect(pointer) => self.operand(pointer),
        };
        let mut arguments: Vec<_> = call.arguments.iter().map(|it| self.operand(*it)).collect();
        if let Some(fixed) = call.fixed {
            arguments.insert(fixed.min(arguments.len()), "...".into());
        }
        format!("call {callee}({})", arguments.join(", "))
    }

    fn typed(&self, reg: Reg) -> String {
        match self.function.regs[reg].ty {
            Type::I32 => self.reg(reg).into(),
            ty => format!("{}: {ty}", self.reg(reg)),
        }
    }

    /// Such as `function max(a, b) -> i32`.
    pub fn header(&self) -> String {
        let function = self.function;
        let mut parameters: Vec<_> = function
            .parameters
            .iter()
            .map(|&reg| self.typed(reg))
            .collect();
        parameters.extend(function.variadic.then(|| "...".into()));
        let arrow = if function.results.is_empty() {
            ""
        } else {
            " -> "
        };
        format!(
            "function {}({}){arrow}{}",
            function.name,
            parameters.join(", "),
            list(&function.results, Type::to_string)
        )
    }

    /// The whole function.
    pub fn lines(&self) -> Vec<Line> {
        let function = self.function;
        let mut lines = vec![Line {
            text: self.header() + " {",
            origin: Some(function.origin),
            block: None,
        }];
        let mut push = |text, origin, block| {
            lines.push(Line {
                text,
                origin,
                block,
            })
        };
        for (slot, info) in function
            .slots
            .iter()
            .filter(|(_, info)| info.size > 0 || info.variable.is_some())
        {
            push(
                format!(
                    "  slot {}, {} align {}",
                    self.slot(slot),
                    info.size,
                    info.align
                ),
                None,
                None,
            );
        }
        for global in function.globals.values() {
            if let Some(bytes) = &global.bytes {
                push(
                    format!("  data @{} \"{}\"", global.name, bytes.escape_ascii()),
                    None,
                    None,
                );
            }
        }
        for (id, block) in &function.blocks {
            push(format!("{id}:"), None, Some(id));
            for inst in &block.insts {
                push(
                    format!("  {}", self.op(&inst.op)),
                    Some(inst.origin),
                    Some(id),
                );
            }
            push(
                format!("  {}", self.exit(&block.exit)),
                Some(block.exit_origin),
                Some(id),
            );
        }
        push("}".into(), None, None);
        lines
    }
}

fn list<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Names::new(self)
            .lines()
            .iter()
            .try_for_each(|line| writeln!(f, "{}", line.text))
    }
}
