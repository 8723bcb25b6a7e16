//! Selects the RISC-V instructions that Tigger has a spelling for, so that the compiler's own
//! allocator can give them registers. For example, `x = a >= b` becomes `slt` and then `seqz`.
//!
//! The blocks are in the order of the statements, and a branch falls through to the next block.
//! Symbols have Tigger's names, such as `v0` and `f_main`.

use cranelift_entity::EntityRef;
use glassc_hir::Target;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::course::Source;
use crate::course::program::{
    Element, Function, Located, Operation, Operator, Program, Statement, Value, Variable,
    WORD_BYTES,
};
use crate::ir::GlobalInfo;
use crate::machine::{
    self, BasicBlock, Block, Class, Global, Imm, Inst, Opcode, Origin, Reg, RegSet, Slot, SlotRole,
    Type,
};

const ZERO: Reg = Reg::ZERO;

pub(super) fn select(program: &Program, function: &Function) -> machine::Function {
    let mut selector = Selector::new(program, function);
    for position in 0..function.parameter_count {
        let argument = Reg::argument(Class::Int, position);
        selector.assign(Variable::Local(position), argument);
    }

    for Located { statement, source } in &function.body {
        selector.origin = origin_of(*source);
        selector.statement(statement);
    }

    selector.connect_blocks();
    set_loop_depths(&mut selector.code);
    selector.code
}

struct Selector<'a> {
    program: &'a Program,
    code: machine::Function,
    /// Where each local is kept.
    homes: Vec<Home>,
    symbols: FxHashMap<SmolStr, Global>,
    /// The block of each label so far.
    labels: Vec<Block>,
    /// The jumps and branches, which may name a label that is still to come.
    jumps: Vec<Jump>,
    /// Where new instructions go. It is always the last block.
    block: Block,
    origin: Origin,
}

enum Home {
    Reg(Reg),
    Slot(Slot),
}

struct Jump {
    from: Block,
    label: usize,
    is_conditional: bool,
}

/// The `offset(base)` of a load or a store.
struct AddressMode {
    base: Reg,
    offset: Imm,
}

impl<'a> Selector<'a> {
    fn new(program: &'a Program, function: &Function) -> Self {
        let origin = origin_of(function.source);
        let mut code = machine::Function::new(function.name.clone(), Target::Rv32, origin);

        let mut homes = Vec::new();
        for local in &function.locals {
            homes.push(match local.array_bytes {
                Some(bytes) => Home::Slot(code.new_slot(bytes, SlotRole::Local, None)),
                None => Home::Reg(code.new_virtual(Type::I32, None)),
            });
        }

        let block = code.blocks.push(BasicBlock::default());
        Self {
            program,
            code,
            homes,
            symbols: FxHashMap::default(),
            labels: Vec::new(),
            jumps: Vec::new(),
            block,
            origin,
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match *statement {
            Statement::Copy(to, value) => {
                let value = self.value(value);
                self.assign(to, value);
            }
            Statement::Negate(to, value) => {
                let value = self.value(value);
                let negated = self.compute(Opcode::Neg, value, ZERO, Imm::None);
                self.assign(to, negated);
            }
            Statement::Compute(to, operation) => {
                let result = self.operation(operation);
                self.assign(to, result);
            }
            Statement::Load(to, element) => {
                let AddressMode { base, offset } = self.element(element);
                let loaded = self.compute(Opcode::Lw, base, ZERO, offset);
                self.assign(to, loaded);
            }
            Statement::Store(element, value) => {
                let AddressMode { base, offset } = self.element(element);
                let value = self.value(value);
                self.emit(Opcode::Sw, [ZERO, base, value], offset);
            }
            Statement::Call {
                result,
                ref name,
                ref arguments,
            } => self.call(result, name, arguments),
            Statement::Label(label) => self.label(label),
            Statement::Goto(label) => self.jump(Opcode::J, ZERO, ZERO, label),
            Statement::If(test, label) => self.branch(test, label),
            Statement::Return(value) => {
                let passed = self.pass(value.as_slice());
                self.emit(Opcode::Ret, [ZERO; 3], Imm::Passes(None, passed));
            }
        }
    }

    fn call(&mut self, result: Option<Variable>, name: &str, arguments: &[Value]) {
        let callee = self.symbol(format!("f_{name}"));
        let passed = self.pass(arguments);
        self.emit(Opcode::Call, [ZERO; 3], Imm::Passes(Some(callee), passed));

        if let Some(result) = result {
            self.assign(result, Reg::argument(Class::Int, 0));
        }
    }

    /// Puts the values in the argument registers, and tells which those are.
    fn pass(&mut self, values: &[Value]) -> RegSet {
        let mut passed = RegSet::EMPTY;
        for (position, &value) in values.iter().enumerate() {
            let to = Reg::argument(Class::Int, position);
            let from = self.value(value);
            self.copy(to, from);
            passed |= RegSet::of(to);
        }
        passed
    }

    fn label(&mut self, label: usize) {
        // Every block needs an exit, even one that only falls through.
        let last = self.code.blocks[self.block].insts.last();
        let has_exit = last.is_some_and(|inst| matches!(inst.op, Opcode::J | Opcode::Ret));
        if !has_exit {
            self.jump(Opcode::J, ZERO, ZERO, label);
        }

        self.start_block();
        self.labels.push(self.block);
    }

    fn branch(&mut self, test: Operation, label: usize) {
        let left = self.value(test.left);
        let right = self.value(test.right);

        match test.operator {
            Operator::Eq => self.jump(Opcode::Beq, left, right, label),
            Operator::Ne => self.jump(Opcode::Bne, left, right, label),
            Operator::Lt => self.jump(Opcode::Blt, left, right, label),
            Operator::Gt => self.jump(Opcode::Blt, right, left, label),
            Operator::Le => self.jump(Opcode::Bge, right, left, label),
            Operator::Ge => self.jump(Opcode::Bge, left, right, label),
            _ => unreachable!("a branch tests a comparison"),
        }
        self.start_block();
    }

    fn jump(&mut self, op: Opcode, left: Reg, right: Reg, label: usize) {
        self.emit(op, [ZERO, left, right], Imm::None);
        self.jumps.push(Jump {
            from: self.block,
            label,
            is_conditional: op != Opcode::J,
        });
    }

    fn start_block(&mut self) {
        self.block = self.code.blocks.push(BasicBlock::default());
    }

    /// Gives the blocks their successors, once every label has its block.
    fn connect_blocks(&mut self) {
        for jump in &self.jumps {
            let successors = &mut self.code.blocks[jump.from].successors;
            successors.push(self.labels[jump.label]);
            if jump.is_conditional {
                successors.push(Block::new(jump.from.index() + 1));
            }
        }
    }

    fn operation(
        &mut self,
        Operation {
            left,
            operator,
            right,
        }: Operation,
    ) -> Reg {
        let result = match operator {
            Operator::Add => self.binary(Opcode::Add, left, right),
            Operator::Sub | Operator::Eq | Operator::Ne => self.binary(Opcode::Sub, left, right),
            Operator::Mul => self.binary(Opcode::Mul, left, right),
            Operator::Div => self.binary(Opcode::Div, left, right),
            Operator::Rem => self.binary(Opcode::Rem, left, right),
            Operator::Lt | Operator::Ge => self.binary(Opcode::Slt, left, right),
            Operator::Gt | Operator::Le => self.binary(Opcode::Slt, right, left),
        };

        // The comparisons that the machine lacks test that result against zero.
        match operator {
            Operator::Eq | Operator::Ge | Operator::Le => {
                self.compute(Opcode::Seqz, result, ZERO, Imm::None)
            }
            Operator::Ne => self.compute(Opcode::Snez, result, ZERO, Imm::None),
            _ => result,
        }
    }

    fn binary(&mut self, op: Opcode, left: Value, right: Value) -> Reg {
        let left = self.value(left);
        match right {
            Value::Number(0) if op == Opcode::Sub => left,
            // Unlike RISC-V, Tigger takes a number after every operator.
            Value::Number(number) => self.compute(op, left, ZERO, Imm::Int(number.into())),
            Value::Variable(_) => {
                let right = self.value(right);
                self.compute(op, left, right, Imm::None)
            }
        }
    }

    fn element(&mut self, element: Element) -> AddressMode {
        let Value::Number(offset) = element.offset else {
            let base = self.operation(element.address());
            return AddressMode {
                base,
                offset: Imm::Int(0),
            };
        };

        // Tigger can name any whole word of the frame by its number.
        if let Variable::Local(local) = element.base
            && let Home::Slot(slot) = self.homes[local]
            && offset >= 0
            && offset % WORD_BYTES as i32 == 0
        {
            return AddressMode {
                base: Reg::SP,
                offset: Imm::Slot(slot, offset),
            };
        }

        let base = self.value(element.base.into());
        AddressMode {
            base,
            offset: Imm::Int(offset.into()),
        }
    }

    /// A register that holds the value.
    fn value(&mut self, value: Value) -> Reg {
        match value {
            Value::Number(0) => ZERO,
            Value::Number(number) => self.compute(Opcode::Li, ZERO, ZERO, Imm::Int(number.into())),
            Value::Variable(Variable::Global(number)) => {
                let is_array = self.program.globals[number].array_bytes.is_some();
                let op = if is_array { Opcode::Lla } else { Opcode::Lw };
                let global = self.global(number);
                self.compute(op, ZERO, ZERO, global)
            }
            Value::Variable(Variable::Local(local)) => match self.homes[local] {
                Home::Reg(reg) => reg,
                Home::Slot(slot) => self.compute(Opcode::Addi, Reg::SP, ZERO, Imm::Slot(slot, 0)),
            },
        }
    }

    fn assign(&mut self, to: Variable, from: Reg) {
        if let Variable::Global(number) = to {
            let global = self.global(number);
            let address = self.compute(Opcode::Lla, ZERO, ZERO, global);
            self.emit(Opcode::Sw, [ZERO, address, from], Imm::Int(0));
        } else {
            let to = self.value(to.into());
            self.copy(to, from);
        }
    }

    fn copy(&mut self, to: Reg, from: Reg) {
        if from == ZERO {
            self.emit(Opcode::Li, [to, ZERO, ZERO], Imm::Int(0));
        } else {
            self.emit(Opcode::Mv, [to, from, ZERO], Imm::None);
        }
    }

    fn global(&mut self, number: usize) -> Imm {
        Imm::Global(self.symbol(format!("v{number}")), 0)
    }

    fn symbol(&mut self, name: String) -> Global {
        let add_global = |name: &SmolStr| {
            self.code.globals.push(GlobalInfo {
                name: name.clone(),
                is_defined: true,
                is_read_only: false,
                bytes: None,
            })
        };
        *self
            .symbols
            .entry(name.into())
            .or_insert_with_key(add_global)
    }

    /// Emits an instruction whose result goes to a new register.
    fn compute(&mut self, op: Opcode, rs1: Reg, rs2: Reg, imm: Imm) -> Reg {
        let rd = self.code.new_virtual(Type::I32, None);
        self.emit(op, [rd, rs1, rs2], imm);
        rd
    }

    fn emit(&mut self, op: Opcode, regs: [Reg; 3], imm: Imm) {
        let inst = Inst::new(op, regs, imm, self.origin);
        self.code.blocks[self.block].insts.push(inst);
    }
}

fn origin_of(source: Source) -> Origin {
    match source {
        Source::Code(_, origin) => origin,
        Source::Declaration(_) => Origin::default(),
    }
}

/// Counts the loops around each block, which guides the allocator's spilling. A loop reaches from a
/// label to the last later jump to it.
fn set_loop_depths(code: &mut machine::Function) {
    let mut loop_ends = vec![None; code.blocks.len()];
    for (block, data) in &code.blocks {
        if let Some(&target) = data.successors.first()
            && target <= block
        {
            loop_ends[target.index()] = Some(block);
        }
    }

    // The ends of the loops that contain the block, the innermost last.
    let mut open_loops = Vec::new();
    for (block, data) in &mut code.blocks {
        open_loops.extend(loop_ends[block.index()]);
        data.depth = open_loops.len() as u32;

        while open_loops.last().is_some_and(|&end| end <= block) {
            open_loops.pop();
        }
    }
}
