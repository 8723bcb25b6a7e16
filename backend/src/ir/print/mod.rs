//! The IR as text, in the user's own names.
//!
//! ```text
//! function half(x: f32) -> f32 {
//! B0:
//!   %1: f32 = mul x, 0.5f
//!   return %1
//! }
//! ```
//!
//! A register is an `i32` unless its definition says otherwise. Constants are spelled as in C: `1`,
//! `1L`, `1.0f`, `1.0`.

mod naming;
mod spelling;

use std::fmt;

use cranelift_entity::{EntityRef, PrimaryMap};
use smol_str::SmolStr;

use self::naming::Namer;
pub(crate) use self::naming::variable_name;
use super::{
    Access, Address, Asm, Base, Block, Call, Callee, Exit, Function, Op, Operand, Origin, Reg,
    Slot, Type,
};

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
        let mut namer = Namer::new(function);

        let mut slots = PrimaryMap::with_capacity(function.slots.len());
        for (slot, info) in &function.slots {
            slots.push(namer.name(info.variable.as_ref(), "slot", slot.index()));
        }

        let mut regs = PrimaryMap::with_capacity(function.regs.len());
        for (reg, info) in &function.regs {
            regs.push(namer.name(info.variable.as_ref(), "%", reg.index()));
        }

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
        let expression = self.expression(op);
        if op.defs().is_empty() || matches!(op, Op::Forget(_)) {
            return expression;
        }

        let destinations = list(op.defs(), |&reg| self.typed(reg));
        format!("{destinations} = {expression}")
    }

    /// An instruction without its destination, such as `add i, 1`.
    pub fn expression(&self, op: &Op) -> String {
        let value = |operand: &Operand| self.operand(*operand);
        let at = |address: &Address| self.address(*address);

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
            } => format!("load{} {}", mode(*access, *volatile), at(address)),
            Op::Store {
                value: stored,
                access,
                address,
                volatile,
            } => {
                format!(
                    "store{} {}, {}",
                    mode(*access, *volatile),
                    at(address),
                    value(stored)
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
            Op::Asm(asm) => self.asm(asm),
            Op::Phi { sources, .. } => format!(
                "phi({})",
                list(sources, |(from, source)| format!(
                    "{from}: {}",
                    value(source)
                ))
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
            Exit::Return(values) => {
                format!("return {}", list(values, |&value| self.operand(value)))
            }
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
        let mut arguments: Vec<_> = call
            .arguments
            .iter()
            .map(|&value| self.operand(value))
            .collect();
        if let Some(fixed) = call.fixed {
            arguments.insert(fixed.min(arguments.len()), "...".into());
        }
        format!("call {callee}({})", arguments.join(", "))
    }

    /// Such as `asm volatile "sw %0, 0(%1)" (0: in x, 1: in p) clobbers memory`.
    fn asm(&self, asm: &Asm) -> String {
        let template = &asm.template;
        let volatile = if template.is_volatile {
            " volatile"
        } else {
            ""
        };

        let mut inputs = asm.inputs.iter();
        let mut operands = Vec::new();
        for (position, operand) in template.operands.iter().enumerate() {
            let mut text = format!("{position}: ");
            if operand.is_early {
                text += "early ";
            }
            text += match (operand.is_read, operand.is_written) {
                (true, true) => "inout",
                (true, false) => "in",
                (false, _) => "out",
            };

            if operand.is_read
                && let Some(&input) = inputs.next()
            {
                text += &format!(" {}", self.operand(input));
            }
            if let Some(register) = operand.fixed {
                text += &format!(" at {register}");
            }
            operands.push(text);
        }

        let mut clobbers: Vec<_> = template.clobbers.iter().map(ToString::to_string).collect();
        clobbers.extend(template.touches_memory.then(|| "memory".into()));

        let mut text = format!(
            "asm{volatile} {:?} ({})",
            template.to_string(),
            operands.join(", ")
        );
        if !clobbers.is_empty() {
            text += &format!(" clobbers {}", clobbers.join(", "));
        }
        text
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
        if function.variadic {
            parameters.push("...".into());
        }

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
        let outside_blocks = |text, origin| Line {
            text,
            origin,
            block: None,
        };

        let mut lines = vec![outside_blocks(self.header() + " {", Some(function.origin))];
        for declaration in self.declarations() {
            lines.push(outside_blocks(declaration, None));
        }

        for (block, code) in &function.blocks {
            let line = |text, origin| Line {
                text,
                origin,
                block: Some(block),
            };

            lines.push(line(format!("{block}:"), None));
            for inst in &code.insts {
                lines.push(line(format!("  {}", self.op(&inst.op)), Some(inst.origin)));
            }
            lines.push(line(
                format!("  {}", self.exit(&code.exit)),
                Some(code.exit_origin),
            ));
        }

        lines.push(outside_blocks("}".into(), None));
        lines
    }

    /// The slots that are in use, and the function's own constants.
    fn declarations(&self) -> Vec<String> {
        let mut lines = Vec::new();

        for (slot, info) in &self.function.slots {
            if info.size > 0 || info.variable.is_some() {
                let name = self.slot(slot);
                lines.push(format!("  slot {name}, {} align {}", info.size, info.align));
            }
        }
        for global in self.function.globals.values() {
            if let Some(bytes) = &global.bytes {
                lines.push(format!(
                    "  data @{} \"{}\"",
                    global.name,
                    bytes.escape_ascii()
                ));
            }
        }
        lines
    }
}

/// What follows the word `load` or `store`.
fn mode(access: Access, is_volatile: bool) -> String {
    let volatile = if is_volatile { " volatile" } else { "" };
    format!("{}{volatile}", access.suffix())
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
