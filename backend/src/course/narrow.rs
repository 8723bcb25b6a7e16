//! Narrows the IR to what Eeyore can say.
//!
//! Every value becomes its low 32 bits. Those of a sum, a difference or a product depend only on those of its
//! operands, so the 64-bit address arithmetic of rv64 narrows exactly. A 64-bit division or comparison does not,
//! and is refused with everything else that has no spelling.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::data::{globals, whole_words};
use super::{
    Element, Function, Global, Inexpressible, Input, Local, Operation, Operator, Program, Source,
    Statement, Value, Variable,
};
use crate::analysis::Cfg;
use crate::ir::{
    self, Access, Address, Base, BinaryOp, Block, Callee, Exit, Op, Operand, Reg, Test, Type,
    UnaryOp,
};

/// Each library function that the formats have, and what they call it.
const LIBRARY: &[(&str, &str)] = &[
    ("getint", "getint"),
    ("getch", "getch"),
    ("getchar", "getch"),
    ("getarray", "getarray"),
    ("putint", "putint"),
    ("putch", "putch"),
    ("putchar", "putch"),
    ("putarray", "putarray"),
    ("starttime", "_sysy_starttime"),
    ("stoptime", "_sysy_stoptime"),
    ("_sysy_starttime", "_sysy_starttime"),
    ("_sysy_stoptime", "_sysy_stoptime"),
];

/// More words than this are cleared or copied by a loop.
const LONGEST_UNROLLED: u64 = 8;

const BITS: &str =
    "bitwise operators, which `char`, `short`, bit-fields and structs passed by value also need";
const ON_RV32: &str = "(on rv32, pointers and `long` have 32 bits)";

type Narrowed<T = ()> = Result<T, String>;

struct Names<'a> {
    globals: &'a [Global],
    positions: FxHashMap<&'a str, usize>,
    functions: FxHashSet<&'a str>,
}

pub(super) fn program(input: &Input<'_>) -> Result<Program, Inexpressible> {
    let globals = globals(input)?;
    let names = Names {
        globals: &globals,
        positions: globals
            .iter()
            .enumerate()
            .map(|(position, global)| (global.name.as_str(), position))
            .collect(),
        functions: input
            .functions
            .iter()
            .map(|function| function.name.as_str())
            .collect(),
    };
    let wanted = (0..input.functions.len())
        .filter(|&position| input.only.is_none_or(|only| only == position));
    let functions = wanted
        .map(|position| function(input, &names, position))
        .collect::<Result<_, _>>()?;
    Ok(Program {
        globals,
        functions,
        is_whole: input.only.is_none(),
    })
}

struct Narrower<'a> {
    input: &'a Input<'a>,
    names: &'a Names<'a>,
    position: usize,
    ir: &'a ir::Function,
    origin: ir::Origin,
    function: Function,
    variables: FxHashMap<Base, Variable>,
    /// How often each register is written, and how often read.
    mentions: SecondaryMap<Reg, (u32, u32)>,
    /// The temporaries that need no statement, because another value can stand wherever they are read.
    aliases: FxHashMap<Reg, Value>,
    /// The temporaries that hold an address for the next instruction alone.
    elements: FxHashMap<Reg, Element>,
}

fn function(
    input: &Input<'_>,
    names: &Names<'_>,
    position: usize,
) -> Result<Function, Inexpressible> {
    let ir = input.functions[position];
    let function = Function {
        name: ir.name.clone(),
        parameters: ir.parameters.len(),
        locals: Vec::new(),
        statements: Vec::new(),
        labels: ir.blocks.len(),
        source: Source::Code(position, ir.origin),
    };
    let mut mentions = SecondaryMap::<Reg, (u32, u32)>::new();
    ir.parameters.iter().for_each(|&reg| mentions[reg].0 += 1);
    for block in ir.blocks.values() {
        for inst in &block.insts {
            inst.op.defs().iter().for_each(|&reg| mentions[reg].0 += 1);
            inst.op.for_each_use(|&reg| mentions[reg].1 += 1);
        }
        block.exit.for_each_use(|&reg| mentions[reg].1 += 1);
    }
    let (variables, aliases, elements) = Default::default();
    let mut narrower = Narrower {
        input,
        names,
        position,
        ir,
        origin: ir.origin,
        function,
        variables,
        mentions,
        aliases,
        elements,
    };
    match narrower.body() {
        Ok(()) => Ok(without_idle_labels(narrower.function)),
        Err(what) => Err(Inexpressible {
            what,
            source: Source::Code(position, narrower.origin),
        }),
    }
}

/// Drops the labels that nothing jumps to, and numbers the rest in order.
fn without_idle_labels(mut function: Function) -> Function {
    let mut numbers = vec![None; function.labels];
    for (statement, _) in &function.statements {
        if let Statement::Goto(label) | Statement::If(_, label) = *statement {
            numbers[label] = Some(0);
        }
    }
    function.labels = 0;
    function.statements.retain(|(statement, _)| {
        let Statement::Label(label) = *statement else {
            return true;
        };
        numbers[label] = numbers[label].map(|_| function.labels);
        function.labels += usize::from(numbers[label].is_some());
        numbers[label].is_some()
    });
    for (statement, _) in &mut function.statements {
        if let Statement::Label(label) | Statement::Goto(label) | Statement::If(_, label) =
            statement
        {
            *label = numbers[*label].unwrap_or_default();
        }
    }
    function
}

impl Narrower<'_> {
    fn body(&mut self) -> Narrowed {
        let ir = self.ir;
        if ir.variadic {
            return Err("a variadic function".into());
        }
        if !ir
            .name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            return Err(format!("the name `{}`", ir.name));
        }
        ir.parameters
            .iter()
            .try_for_each(|&parameter| self.reg(parameter).map(drop))?;
        let cfg = Cfg::new(ir);
        let mut blocks = ir
            .blocks
            .iter()
            .filter(|&(block, _)| cfg.is_reachable(block))
            .peekable();
        while let Some((block, data)) = blocks.next() {
            (self.input.checkpoint)();
            self.origin = data
                .insts
                .first()
                .map_or(data.exit_origin, |inst| inst.origin);
            self.push(Statement::Label(block.index()));
            for (at, inst) in data.insts.iter().enumerate() {
                self.origin = inst.origin;
                self.op(&inst.op, data.insts.get(at + 1).map(|next| &next.op))?;
            }
            self.origin = data.exit_origin;
            self.exit(&data.exit, blocks.peek().map(|&(next, _)| next))?;
        }
        Ok(())
    }

    fn push(&mut self, statement: Statement) {
        self.function
            .statements
            .push((statement, Source::Code(self.position, self.origin)));
    }

    fn local(&mut self, local: Local) -> Variable {
        self.function.locals.push(local);
        Variable::Local(self.function.locals.len() - 1)
    }

    fn temporary(&mut self, statement: impl FnOnce(Variable) -> Statement) -> Variable {
        let temporary = self.local(Local::default());
        self.push(statement(temporary));
        temporary
    }

    fn variable(&mut self, base: Base) -> Narrowed<Variable> {
        if let Some(&variable) = self.variables.get(&base) {
            return Ok(variable);
        }
        let name = |variable: &Option<ir::Variable>| variable.as_ref().map(|it| it.name.clone());
        let variable = match base {
            Base::Reg(reg) if self.ir.regs[reg].ty.is_float() => return Err("floats".into()),
            Base::Reg(reg) => self.local(Local {
                name: name(&self.ir.regs[reg].variable),
                array_bytes: None,
            }),
            Base::Slot(slot) => {
                let slot = &self.ir.slots[slot];
                self.local(Local {
                    name: name(&slot.variable),
                    array_bytes: Some(whole_words(slot.size)),
                })
            }
            Base::Global(global) => {
                let ir::GlobalInfo { name, bytes, .. } = &self.ir.globals[global];
                Variable::Global(*self.names.positions.get(name.as_str()).ok_or_else(
                    || match bytes {
                        Some(_) => "strings".into(),
                        None if self.names.functions.contains(name.as_str()) => {
                            "the address of a function".into()
                        }
                        None => format!("`{name}`, which this file does not define"),
                    },
                )?)
            }
        };
        self.variables.insert(base, variable);
        Ok(variable)
    }

    fn reg(&mut self, reg: Reg) -> Narrowed<Variable> {
        self.variable(Base::Reg(reg))
    }

    fn value(&mut self, operand: Operand) -> Narrowed<Value> {
        match operand {
            Operand::Const(constant) if constant.ty.is_float() => Err("floats".into()),
            Operand::Const(constant) => Ok(Value::Number(constant.bits as i32)),
            Operand::Reg(reg) => self
                .aliases
                .get(&reg)
                .copied()
                .map_or_else(|| self.reg(reg).map(Value::Variable), Ok),
        }
    }

    fn in_variable(&mut self, value: Value) -> Variable {
        match value {
            Value::Variable(variable) => variable,
            Value::Number(_) => self.temporary(|to| Statement::Copy(to, value)),
        }
    }

    fn element(&mut self, Address { base, offset }: Address) -> Narrowed<Element> {
        let base = match base {
            Base::Reg(reg) if self.elements.contains_key(&reg) => return Ok(self.elements[&reg]),
            Base::Reg(reg) => self
                .value(Operand::Reg(reg))
                .map(|value| self.in_variable(value))?,
            _ => self.variable(base)?,
        };
        Ok(Element(base, Value::Number(offset)))
    }

    fn is_global_scalar(&self, variable: Variable) -> bool {
        matches!(variable, Variable::Global(global) if self.names.globals[global].array_bytes.is_none())
    }

    fn is_plain_temporary(&self, reg: Reg) -> bool {
        self.ir.regs[reg].variable.is_none() && self.mentions[reg].0 == 1
    }

    fn is_read_only_by(&self, reg: Reg, next: Option<&Op>) -> bool {
        let mut reads = 0;
        next.inspect(|next| next.for_each_use(|&it| reads += u32::from(it == reg)));
        self.is_plain_temporary(reg) && reads == 1 && self.mentions[reg].1 == 1
    }

    fn op(&mut self, op: &Op, next: Option<&Op>) -> Narrowed {
        use UnaryOp::{Neg, SignExtend, Truncate, ZeroExtend};
        let statement = match *op {
            Op::Copy { dst, src }
            | Op::Unary {
                dst,
                op: SignExtend | ZeroExtend | Truncate,
                src,
            } => {
                let value = self.value(src)?;
                if self.is_read_only_by(dst, next) {
                    self.aliases.insert(dst, value);
                    return Ok(());
                }
                Statement::Copy(self.reg(dst)?, value)
            }
            Op::Unary { dst, op: Neg, src } => Statement::Negate(self.reg(dst)?, self.value(src)?),
            Op::Unary { dst, op, src } => {
                self.value(src).and(self.reg(dst))?;
                return Err(if op == UnaryOp::Not {
                    BITS
                } else {
                    "`char` and `short`"
                }
                .into());
            }
            Op::Binary {
                dst,
                op,
                left,
                right,
            } => {
                let operation = self.arithmetic(op, left, right)?;
                let is_address = |address| address == Address::new(Base::Reg(dst));
                if let Some(&(Op::Load { address, .. } | Op::Store { address, .. })) = next
                    && let Operation(Value::Variable(base), Operator::Add, offset) = operation
                    && is_address(address)
                    && self.is_read_only_by(dst, next)
                {
                    self.elements.insert(dst, Element(base, offset));
                    return Ok(());
                }
                Statement::Compute(self.reg(dst)?, operation)
            }
            Op::Compare {
                dst,
                test,
                left,
                right,
            } => {
                let comparison = self.comparison(test, left, right)?;
                Statement::Compute(self.reg(dst)?, comparison)
            }
            Op::AddressOf { dst, address } => match self.element(address)? {
                Element(array, Value::Number(0))
                    if !matches!(address.base, Base::Reg(_)) && self.is_plain_temporary(dst) =>
                {
                    self.aliases.insert(dst, Value::Variable(array));
                    return Ok(());
                }
                Element(base, offset) => Statement::Compute(
                    self.reg(dst)?,
                    Operation(Value::Variable(base), Operator::Add, offset),
                ),
            },
            // The upper half might be read as something else, as it is when a struct is passed.
            Op::Load {
                access: Access::Whole(Type::I64),
                ..
            }
            | Op::Store {
                access: Access::Whole(Type::I64),
                ..
            } => {
                return Err(format!("64-bit values in memory {ON_RV32}"));
            }
            Op::Load {
                dst,
                access: Access::Whole(_),
                address,
                ..
            } => match (self.element(address)?, self.reg(dst)?) {
                (Element(global, _), to) if self.is_global_scalar(global) => {
                    Statement::Copy(to, Value::Variable(global))
                }
                (element, to) => Statement::Load(to, element),
            },
            Op::Store {
                value,
                access: Access::Whole(_),
                address,
                ..
            } => match (self.element(address)?, self.value(value)?) {
                (Element(global, _), value) if self.is_global_scalar(global) => {
                    Statement::Copy(global, value)
                }
                (element, value) => Statement::Store(element, value),
            },
            Op::Load { .. } | Op::Store { .. } => return Err("`char` and `short`".into()),
            Op::Clear { address, size, .. } => return self.fill(address, None, size),
            Op::CopyMemory { to, from, size, .. } => return self.fill(to, Some(from), size),
            Op::Call(ref call) => self.call(call)?,
            Op::Line { dst } => {
                self.aliases.insert(dst, self.line());
                return Ok(());
            }
            Op::Alloca { .. } => return Err("arrays of variable length".into()),
            Op::VariadicArea { .. } | Op::Phi { .. } | Op::CheckIndex { .. } | Op::Forget(_) => {
                unreachable!(
                    "the input is plain three-address code of a function that is not variadic"
                )
            }
        };
        self.push(statement);
        Ok(())
    }

    fn line(&self) -> Value {
        Value::Number((self.input.line_of)(self.position, self.origin) as i32)
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Narrowed<Operation> {
        let (is_wide, left, right) = (
            self.ir.type_of(left) == Type::I64,
            self.value(left)?,
            self.value(right)?,
        );
        let operator = match op {
            BinaryOp::Add | BinaryOp::Offset => Operator::Add,
            BinaryOp::Sub => Operator::Sub,
            BinaryOp::Mul => Operator::Mul,
            _ if op.is_division() && is_wide => return Err(format!("64-bit division {ON_RV32}")),
            BinaryOp::Div => Operator::Div,
            BinaryOp::Rem => Operator::Rem,
            _ if op.is_division() => return Err("unsigned division".into()),
            _ => return Err(BITS.into()),
        };
        Ok(Operation(left, operator, right))
    }

    fn comparison(&mut self, test: Test, left: Operand, right: Operand) -> Narrowed<Operation> {
        let (ty, mut operands) = (
            self.ir.type_of(left),
            [self.value(left)?, self.value(right)?],
        );
        if ty == Type::I64 {
            return Err(format!("a comparison of 64-bit values {ON_RV32}"));
        }
        if test.is_unsigned() {
            // Moving both by half the range turns the unsigned order into the signed one.
            let moved = |value| {
                move |to| {
                    Statement::Compute(to, Operation(value, Operator::Add, Value::Number(i32::MIN)))
                }
            };
            operands = operands.map(|value| Value::Variable(self.temporary(moved(value))));
        }
        let operator = match test {
            Test::Eq => Operator::Eq,
            Test::Ne => Operator::Ne,
            Test::Lt | Test::LtUnsigned => Operator::Lt,
            Test::Le | Test::LeUnsigned => Operator::Le,
            Test::Gt | Test::GtUnsigned => Operator::Gt,
            Test::Ge | Test::GeUnsigned => Operator::Ge,
        };
        Ok(Operation(operands[0], operator, operands[1]))
    }

    /// Copies `size` bytes, or without a source clears them.
    fn fill(&mut self, to: Address, from: Option<Address>, size: u64) -> Narrowed {
        if !size.is_multiple_of(4) {
            return Err("`char` and `short`".into());
        }
        let at = |address: Address, offset: usize| Address {
            offset: address.offset + offset as i32,
            ..address
        };
        if let Some(Address {
            base: Base::Global(global),
            offset,
        }) = from
            && let Some(bytes) = &self.ir.globals[global].bytes
        {
            for (index, &word) in bytes[offset as usize..][..size as usize]
                .as_chunks()
                .0
                .iter()
                .enumerate()
            {
                let element = self.element(at(to, 4 * index))?;
                self.push(Statement::Store(
                    element,
                    Value::Number(i32::from_le_bytes(word)),
                ));
            }
        } else if size <= 4 * LONGEST_UNROLLED {
            for offset in (0..size as usize).step_by(4) {
                let source = from
                    .map(|from| self.element(at(from, offset)))
                    .transpose()?;
                self.element(at(to, offset))
                    .map(|target| self.move_word(target, source))?;
            }
        } else {
            let (target, source) = (
                self.pointer(to)?,
                from.map(|from| self.pointer(from)).transpose()?,
            );
            let counter = self.temporary(|to| Statement::Copy(to, Value::Number(0)));
            let (offset, label) = (Value::Variable(counter), self.function.labels);
            self.function.labels += 1;
            self.push(Statement::Label(label));
            self.move_word(
                Element(target, offset),
                source.map(|source| Element(source, offset)),
            );
            self.push(Statement::Compute(
                counter,
                Operation(offset, Operator::Add, Value::Number(4)),
            ));
            self.push(Statement::If(
                Operation(offset, Operator::Lt, Value::Number(size as i32)),
                label,
            ));
        }
        Ok(())
    }

    fn pointer(&mut self, address: Address) -> Narrowed<Variable> {
        Ok(match self.element(address)? {
            Element(base, Value::Number(0)) => base,
            Element(base, offset) => self.temporary(|to| {
                Statement::Compute(to, Operation(Value::Variable(base), Operator::Add, offset))
            }),
        })
    }

    fn move_word(&mut self, target: Element, source: Option<Element>) {
        let word = source.map(|source| self.temporary(|to| Statement::Load(to, source)));
        self.push(Statement::Store(
            target,
            word.map_or(Value::Number(0), Value::Variable),
        ));
    }

    fn call(&mut self, call: &ir::Call) -> Narrowed<Statement> {
        let Callee::Direct(global) = call.callee else {
            return Err("a call through a pointer".into());
        };
        let mut arguments = call
            .arguments
            .iter()
            .map(|&argument| self.value(argument))
            .collect::<Narrowed<Vec<_>>>()?;
        let mut result = match *call.results {
            [] => None,
            [result] => Some(self.reg(result)?),
            _ => return Err("a struct as a result".into()),
        };
        let ir::GlobalInfo {
            name, is_defined, ..
        } = &self.ir.globals[global];
        if *is_defined {
            return Ok(Statement::Call {
                result,
                name: name.clone(),
                arguments,
            });
        }
        let known = LIBRARY
            .iter()
            .find(|known| known.0 == name)
            .map(|known| known.1);
        let known = known.ok_or_else(|| format!("a call of `{name}`, which its library lacks"))?;
        if name != known && self.names.functions.contains(known) {
            return Err(format!(
                "a call of `{name}` in a program that has its own `{known}`"
            ));
        }
        if known.starts_with("_sysy_") && arguments.is_empty() {
            arguments.push(self.line());
        }
        if !known.starts_with("get")
            && let Some(to) = result.take()
        {
            // C's `putchar` gives its argument back, where the library's functions for output give nothing.
            self.push(Statement::Copy(
                to,
                arguments.first().copied().unwrap_or(Value::Number(0)),
            ));
        }
        Ok(Statement::Call {
            result,
            name: SmolStr::new_static(known),
            arguments,
        })
    }

    fn exit(&mut self, exit: &Exit, next: Option<Block>) -> Narrowed {
        let otherwise = match *exit {
            Exit::Jump(target) => target,
            Exit::Branch {
                test,
                left,
                right,
                then,
                otherwise,
            } => {
                let (test, then, otherwise) = if next == Some(then) {
                    (test.negated(), otherwise, then)
                } else {
                    (test, then, otherwise)
                };
                let comparison = self.comparison(test, left, right)?;
                self.push(Statement::If(comparison, then.index()));
                otherwise
            }
            Exit::Table { index, ref targets } => {
                let index = self.value(index)?;
                for (case, target) in (0..).zip(&targets[..targets.len() - 1]) {
                    self.push(Statement::If(
                        Operation(index, Operator::Eq, Value::Number(case)),
                        target.index(),
                    ));
                }
                targets[targets.len() - 1]
            }
            Exit::Return(ref values) if values.len() > 1 => {
                return Err("a struct as a result".into());
            }
            Exit::Return(ref values) => return self.leave(values.first().copied()),
            Exit::Unreachable => return self.leave(None),
            Exit::Trap => return Err("a trap".into()),
            Exit::TailCall(_) => unreachable!("only the optimiser makes tail calls"),
        };
        if next != Some(otherwise) {
            self.push(Statement::Goto(otherwise.index()));
        }
        Ok(())
    }

    /// The simulators need a value from a function that has one, even where the source gives none.
    fn leave(&mut self, value: Option<Operand>) -> Narrowed {
        let value = value.map(|value| self.value(value)).transpose()?;
        self.push(Statement::Return(
            value.or(self.ir.results.first().map(|_| Value::Number(0))),
        ));
        Ok(())
    }
}
