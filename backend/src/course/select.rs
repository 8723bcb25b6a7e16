//! Selects the RISC-V instructions that Tigger has a spelling for, so that the compiler's own allocator can give
//! them registers. Tigger's registers and calling convention are RISC-V's.

use cranelift_entity::EntityRef;
use glassc_hir::Target;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Element, Function, Operation, Operator, Program, Source, Statement, Value, Variable};
use crate::ir::GlobalInfo;
use crate::machine::{
    self, BasicBlock, Block, Class, Global, Imm, Inst, Opcode, Origin, Reg, RegSet, Slot, SlotRole,
    Type,
};

const ZERO: Reg = Reg::ZERO;

enum Home {
    Reg(Reg),
    Slot(Slot),
}

struct Selector<'a> {
    program: &'a Program,
    code: machine::Function,
    homes: Vec<Home>,
    symbols: FxHashMap<SmolStr, Global>,
    labels: Vec<Block>,
    origin: Origin,
}

/// The blocks are in the order of the statements, and a branch falls through to the next. A global's name is
/// Tigger's for it.
pub(super) fn select(program: &Program, function: &Function) -> machine::Function {
    let mut code =
        machine::Function::new(function.name.clone(), Target::Rv32, origin(function.source));
    let homes = function.locals.iter().map(|local| match local.array_bytes {
        Some(bytes) => Home::Slot(code.new_slot(bytes, SlotRole::Local, None)),
        None => Home::Reg(code.new_virtual(Type::I32, None)),
    });
    let (homes, origin) = (homes.collect(), origin(function.source));
    let mut selector = Selector {
        program,
        code,
        homes,
        symbols: FxHashMap::default(),
        labels: Vec::new(),
        origin,
    };
    selector.code.blocks.push(BasicBlock::default());
    for position in 0..function.parameters {
        selector.assign(
            Variable::Local(position),
            Reg::argument(Class::Int, position),
        );
    }
    for (statement, source) in &function.statements {
        selector.origin = self::origin(*source);
        selector.statement(statement);
    }
    selector.finish()
}

fn origin(source: Source) -> Origin {
    if let Source::Code(_, origin) = source {
        origin
    } else {
        Origin::default()
    }
}

impl Selector<'_> {
    /// Turns labels into blocks, and counts the loops around each. A loop reaches from a label to a later jump to it.
    fn finish(mut self) -> machine::Function {
        let mut loop_ends = vec![None; self.code.blocks.len()];
        for (block, data) in &mut self.code.blocks {
            if let Some(Inst {
                imm: imm @ Imm::Int(_),
                op,
                ..
            }) = data.insts.last_mut()
                && let Imm::Int(label) = std::mem::replace(imm, Imm::None)
            {
                let target = self.labels[label as usize];
                data.successors.push(target);
                data.successors
                    .extend((*op != Opcode::J).then(|| Block::new(block.index() + 1)));
                if target <= block {
                    loop_ends[target.index()] = Some(block);
                }
            }
        }
        let mut open = Vec::new();
        for ((block, data), end) in self.code.blocks.iter_mut().zip(loop_ends) {
            open.extend(end);
            data.depth = open.len() as u32;
            while open.pop_if(|end| *end <= block).is_some() {}
        }
        self.code
    }

    fn block(&mut self) -> &mut BasicBlock {
        self.code
            .blocks
            .values_mut()
            .next_back()
            .expect("the entry is made first")
    }

    fn emit(&mut self, op: Opcode, regs: [Reg; 3], imm: Imm) {
        let inst = Inst::new(op, regs, imm, self.origin);
        self.block().insts.push(inst);
    }

    fn compute(&mut self, op: Opcode, rs1: Reg, rs2: Reg, imm: Imm) -> Reg {
        let rd = self.code.new_virtual(Type::I32, None);
        self.emit(op, [rd, rs1, rs2], imm);
        rd
    }

    fn symbol(&mut self, name: String) -> Global {
        let info = |name: &SmolStr| GlobalInfo {
            name: name.clone(),
            is_defined: true,
            is_read_only: false,
            bytes: None,
        };
        *self
            .symbols
            .entry(name.into())
            .or_insert_with_key(|name| self.code.globals.push(info(name)))
    }

    fn global(&mut self, number: usize) -> Imm {
        Imm::Global(self.symbol(format!("v{number}")), 0)
    }

    fn value(&mut self, value: Value) -> Reg {
        match value {
            Value::Number(0) => ZERO,
            Value::Number(number) => self.compute(Opcode::Li, ZERO, ZERO, Imm::Int(number.into())),
            Value::Variable(Variable::Global(number)) => {
                let op = if self.program.globals[number].array_bytes.is_some() {
                    Opcode::Lla
                } else {
                    Opcode::Lw
                };
                let global = self.global(number);
                self.compute(op, ZERO, ZERO, global)
            }
            Value::Variable(Variable::Local(local)) => match self.homes[local] {
                Home::Reg(reg) => reg,
                Home::Slot(slot) => self.compute(Opcode::Addi, Reg::SP, ZERO, Imm::Slot(slot, 0)),
            },
        }
    }

    fn copy(&mut self, to: Reg, from: Reg) {
        let (op, imm) = if from == ZERO {
            (Opcode::Li, Imm::Int(0))
        } else {
            (Opcode::Mv, Imm::None)
        };
        self.emit(op, [to, from, ZERO], imm);
    }

    fn assign(&mut self, to: Variable, from: Reg) {
        if let Variable::Global(number) = to {
            let global = self.global(number);
            let address = self.compute(Opcode::Lla, ZERO, ZERO, global);
            return self.emit(Opcode::Sw, [ZERO, address, from], Imm::Int(0));
        }
        let to = self.value(Value::Variable(to));
        self.copy(to, from);
    }

    fn element(&mut self, Element(base, offset): Element) -> (Reg, Imm) {
        match (base, offset) {
            (Variable::Local(local), Value::Number(offset @ 0..))
                if offset % 4 == 0
                    && let Home::Slot(slot) = self.homes[local] =>
            {
                (Reg::SP, Imm::Slot(slot, offset))
            }
            (_, Value::Number(offset)) => {
                (self.value(Value::Variable(base)), Imm::Int(offset.into()))
            }
            _ => (
                self.operation(Operation(Value::Variable(base), Operator::Add, offset)),
                Imm::Int(0),
            ),
        }
    }

    fn operation(&mut self, Operation(left, operator, right): Operation) -> Reg {
        let (op, is_swapped, then) = match operator {
            Operator::Add => (Opcode::Add, false, None),
            Operator::Sub => (Opcode::Sub, false, None),
            Operator::Mul => (Opcode::Mul, false, None),
            Operator::Div => (Opcode::Div, false, None),
            Operator::Rem => (Opcode::Rem, false, None),
            Operator::Eq => (Opcode::Sub, false, Some(Opcode::Seqz)),
            Operator::Ne => (Opcode::Sub, false, Some(Opcode::Snez)),
            Operator::Lt => (Opcode::Slt, false, None),
            Operator::Gt => (Opcode::Slt, true, None),
            Operator::Ge => (Opcode::Slt, false, Some(Opcode::Seqz)),
            Operator::Le => (Opcode::Slt, true, Some(Opcode::Seqz)),
        };
        let (left, right) = if is_swapped {
            (right, left)
        } else {
            (left, right)
        };
        let left = self.value(left);
        let result = match right {
            Value::Number(0) if op == Opcode::Sub => left,
            // Unlike RISC-V, Tigger takes a number after every operator.
            Value::Number(number) => self.compute(op, left, ZERO, Imm::Int(number.into())),
            Value::Variable(_) => {
                let right = self.value(right);
                self.compute(op, left, right, Imm::None)
            }
        };
        then.map_or(result, |op| self.compute(op, result, ZERO, Imm::None))
    }

    /// Until [`Self::finish`], a jump holds its label as a number.
    fn jump(&mut self, op: Opcode, left: Reg, right: Reg, label: usize) {
        self.emit(op, [ZERO, left, right], Imm::Int(label as i64));
    }

    fn pass(&mut self, values: &[Value]) -> RegSet {
        let pass = |(position, &value)| {
            let (to, from) = (Reg::argument(Class::Int, position), self.value(value));
            self.copy(to, from);
            to
        };
        values.iter().enumerate().map(pass).collect()
    }

    fn statement(&mut self, statement: &Statement) {
        let result = match *statement {
            Statement::Copy(_, value) => self.value(value),
            Statement::Negate(_, value) => {
                let value = self.value(value);
                self.compute(Opcode::Neg, value, ZERO, Imm::None)
            }
            Statement::Compute(_, operation) => self.operation(operation),
            Statement::Load(_, element) => {
                let (base, offset) = self.element(element);
                self.compute(Opcode::Lw, base, ZERO, offset)
            }
            Statement::Store(element, value) => {
                let ((base, offset), value) = (self.element(element), self.value(value));
                return self.emit(Opcode::Sw, [ZERO, base, value], offset);
            }
            Statement::Call {
                ref name,
                ref arguments,
                ..
            } => {
                let (callee, passed) = (self.symbol(format!("f_{name}")), self.pass(arguments));
                self.emit(Opcode::Call, [ZERO; 3], Imm::Passes(Some(callee), passed));
                Reg::argument(Class::Int, 0)
            }
            Statement::Label(label) => {
                if !self
                    .block()
                    .insts
                    .last()
                    .is_some_and(|inst| matches!(inst.op, Opcode::J | Opcode::Ret))
                {
                    self.jump(Opcode::J, ZERO, ZERO, label);
                }
                return self
                    .labels
                    .push(self.code.blocks.push(BasicBlock::default()));
            }
            Statement::Goto(label) => return self.jump(Opcode::J, ZERO, ZERO, label),
            Statement::If(Operation(left, operator, right), label) => {
                let (left, right) = (self.value(left), self.value(right));
                match operator {
                    Operator::Eq => self.jump(Opcode::Beq, left, right, label),
                    Operator::Ne => self.jump(Opcode::Bne, left, right, label),
                    Operator::Lt => self.jump(Opcode::Blt, left, right, label),
                    Operator::Gt => self.jump(Opcode::Blt, right, left, label),
                    Operator::Le => self.jump(Opcode::Bge, right, left, label),
                    _ => self.jump(Opcode::Bge, left, right, label),
                }
                self.code.blocks.push(BasicBlock::default());
                return;
            }
            Statement::Return(value) => {
                let passed = self.pass(value.as_slice());
                return self.emit(Opcode::Ret, [ZERO; 3], Imm::Passes(None, passed));
            }
        };
        if let Some(target) = statement.target() {
            self.assign(target, result);
        }
    }
}
