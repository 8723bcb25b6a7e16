//! Turns one function into flat code.
//!
//! Temporaries that live within one block share registers with those of other blocks, which keeps frames small.
//! An edge into a block with phis leads through a stub that makes their copies, all at once.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::code::{
    CallSite, Callee, Fork, Instruction, Pc, Preset, Register, Routine, Three, Transfer,
};
use super::fault::Site;
use super::link::Linker;
use crate::ir::{
    self, Access, Address, Base, BinaryOp, Block, Exit, Op, Operand, Origin, Reg, Test, Type,
    UnaryOp,
};

/// Frames are numbered once all presets are known, so the code is made twice: the first time only finds them.
struct Decoder<'a, 'p> {
    linker: &'a mut Linker<'p>,
    function: &'p ir::Function,
    site: Site,
    routine: Routine,
    preset_positions: FxHashMap<Preset, usize>,
    homes: SecondaryMap<Reg, Home>,
    /// How many temporaries the IR's registers take. Those after them are the decoder's own.
    temporaries: usize,
    /// For each edge into a block with phis, its copies and where they start.
    edges: FxHashMap<(Block, Block), Edge>,
    code: Vec<(Instruction, Site)>,
}

#[derive(Clone, Copy)]
enum Home {
    /// Counted from the start of the frame.
    Fixed(usize),
    Temporary(usize),
}

#[derive(Default)]
struct Edge {
    copies: Vec<(Reg, Operand)>,
    stub: Pc,
}

pub(super) fn decode<'p>(
    linker: &mut Linker<'p>,
    position: usize,
    function: &'p ir::Function,
) -> Routine {
    let name = |variable: &Option<ir::Variable>| {
        variable
            .as_ref()
            .map(|it| it.name.clone())
            .unwrap_or_default()
    };
    let routine = Routine {
        function: position,
        parameters: function
            .parameters
            .iter()
            .map(|&reg| function.regs[reg].ty)
            .collect(),
        variadic: function.variadic,
        presets: Vec::new(),
        slots: function
            .slots
            .values()
            .map(|slot| (name(&slot.variable), slot.size))
            .collect(),
        dynamic: Vec::new(),
        registers: 0,
        blocks: vec![0; function.blocks.len()],
    };
    let mut decoder = Decoder {
        linker,
        function,
        site: Site {
            function: position,
            origin: function.origin,
        },
        routine,
        preset_positions: FxHashMap::default(),
        homes: SecondaryMap::with_default(Home::Temporary(0)),
        temporaries: 0,
        edges: FxHashMap::default(),
        code: Vec::new(),
    };
    decoder.assign_homes();
    decoder.find_edges();
    decoder.body();
    decoder.code.clear();
    decoder.routine.dynamic.clear();
    decoder.body();
    decoder.linker.append(decoder.code);
    decoder.routine
}

impl Decoder<'_, '_> {
    fn assign_homes(&mut self) {
        #[derive(Clone, Copy, Default, PartialEq)]
        enum Scope {
            #[default]
            Unseen,
            Within(Block),
            Function,
        }
        let mut scopes = SecondaryMap::<Reg, Scope>::new();
        for (block, data) in &self.function.blocks {
            let mut see = |reg: Reg, is_defined: bool| {
                let is_local = scopes[reg] == Scope::Within(block)
                    || scopes[reg] == Scope::Unseen && is_defined;
                scopes[reg] = if is_local {
                    Scope::Within(block)
                } else {
                    Scope::Function
                };
            };
            for inst in &data.insts {
                // A phi reads and writes on the edges, outside its block.
                let is_phi = matches!(inst.op, Op::Phi { .. });
                inst.op
                    .defs()
                    .iter()
                    .filter(|_| is_phi)
                    .for_each(|&reg| see(reg, false));
                inst.op.for_each_use(|&reg| see(reg, false));
                inst.op.defs().iter().for_each(|&reg| see(reg, true));
            }
            data.exit.for_each_use(|&reg| see(reg, false));
        }
        for (position, &parameter) in self.function.parameters.iter().enumerate() {
            self.homes[parameter] = Home::Fixed(position);
            scopes[parameter] = Scope::Unseen;
        }
        let mut used = SecondaryMap::<Block, usize>::new();
        for (reg, &scope) in scopes.iter() {
            if scope == Scope::Function {
                self.homes[reg] =
                    Home::Fixed(self.routine.parameters.len() + self.routine.presets.len());
                self.routine.presets.push(Preset::Unset);
            } else if let Scope::Within(block) = scope {
                self.homes[reg] = Home::Temporary(used[block]);
                used[block] += 1;
                self.temporaries = self.temporaries.max(used[block]);
            }
        }
    }

    fn find_edges(&mut self) {
        for (block, data) in &self.function.blocks {
            for inst in &data.insts {
                if let Op::Phi { dst, sources } = &inst.op {
                    for &(from, source) in sources {
                        self.edges
                            .entry((from, block))
                            .or_default()
                            .copies
                            .push((*dst, source));
                    }
                }
            }
        }
    }

    fn body(&mut self) {
        for (block, data) in &self.function.blocks {
            self.routine.blocks[block.index()] = self.here();
            for inst in &data.insts {
                self.site.origin = inst.origin;
                self.op(&inst.op);
            }
            self.site.origin = data.exit_origin;
            self.exit(block, &data.exit);
            let mut successors = data.exit.successors();
            successors.sort_unstable();
            successors.dedup();
            successors
                .into_iter()
                .for_each(|successor| self.stub(block, successor, data.exit_origin));
        }
        self.scratch(0);
    }

    fn stub(&mut self, from: Block, to: Block, origin: Origin) {
        let Some(mut edge) = self.edges.remove(&(from, to)) else {
            return;
        };
        self.site.origin = origin;
        edge.stub = self.here();
        for (position, &(_, source)) in edge.copies.iter().enumerate() {
            let copy = Instruction::Copy(self.scratch(position), self.operand(source));
            self.emit(copy);
        }
        for (position, &(dst, _)) in edge.copies.iter().enumerate() {
            let copy = Instruction::Copy(self.reg(dst), self.scratch(position));
            self.emit(copy);
        }
        self.emit(Instruction::Jump(self.routine.blocks[to.index()]));
        self.edges.insert((from, to), edge);
    }

    fn here(&self) -> Pc {
        self.linker.code_length() + self.code.len() as Pc
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.push((instruction, self.site));
    }

    fn first_slot(&self) -> usize {
        self.routine.parameters.len() + self.routine.presets.len()
    }

    fn temporary(&self, position: usize) -> Register {
        Register((self.first_slot() + self.routine.slots.len() + position) as u32)
    }

    fn scratch(&mut self, position: usize) -> Register {
        let register = self.temporary(self.temporaries + position);
        self.routine.registers = self.routine.registers.max(register.0 as usize + 1);
        register
    }

    fn reg(&self, reg: Reg) -> Register {
        match self.homes[reg] {
            Home::Fixed(position) => Register(position as u32),
            Home::Temporary(position) => self.temporary(position),
        }
    }

    fn preset(&mut self, preset: Preset) -> Register {
        let presets = &mut self.routine.presets;
        let position = *self.preset_positions.entry(preset).or_insert_with(|| {
            presets.push(preset);
            presets.len() - 1
        });
        Register((self.routine.parameters.len() + position) as u32)
    }

    fn operand(&mut self, operand: Operand) -> Register {
        match operand {
            Operand::Reg(reg) => self.reg(reg),
            Operand::Const(constant) => self.preset(Preset::Number(constant.bits)),
        }
    }

    fn base(&mut self, base: Base) -> Register {
        match base {
            Base::Reg(reg) => self.reg(reg),
            Base::Slot(slot) => Register((self.first_slot() + slot.index()) as u32),
            Base::Global(global) => {
                let symbol = self
                    .linker
                    .global(&self.function.globals[global], self.site);
                self.preset(Preset::AddressOf(symbol))
            }
        }
    }

    fn transfer(&mut self, value: Operand, address: Address) -> Transfer {
        Transfer(self.operand(value), self.base(address.base), address.offset)
    }

    /// Computes an address into a scratch register.
    fn pointer(&mut self, address: Address, scratch: usize) -> Register {
        let transfer = Transfer(
            self.scratch(scratch),
            self.base(address.base),
            address.offset,
        );
        self.emit(Instruction::AddressOf(transfer));
        transfer.0
    }

    fn three(&mut self, dst: Reg, left: Operand, right: Operand) -> Three {
        Three(self.reg(dst), self.operand(left), self.operand(right))
    }

    fn op(&mut self, op: &Op) {
        let function = self.function;
        let instruction = match *op {
            Op::Copy { dst, src }
            | Op::Unary {
                dst,
                op: UnaryOp::SignExtend,
                src,
            } => Instruction::Copy(self.reg(dst), self.operand(src)),
            Op::Unary { dst, op, src } => {
                let (from, to) = (function.type_of(src), function.regs[dst].ty);
                Instruction::Unary {
                    op,
                    from,
                    to,
                    dst: self.reg(dst),
                    src: self.operand(src),
                }
            }
            Op::Binary {
                dst,
                op,
                left,
                right,
            } => binary(op, function.regs[dst].ty, self.three(dst, left, right)),
            Op::Compare {
                dst,
                test,
                left,
                right,
            } => Instruction::Compare(test, function.type_of(left), self.three(dst, left, right)),
            Op::AddressOf { dst, address } => {
                Instruction::AddressOf(self.transfer(Operand::Reg(dst), address))
            }
            Op::Load {
                dst,
                access,
                address,
                ..
            } => match (access, self.transfer(Operand::Reg(dst), address)) {
                (Access::Whole(Type::I32), transfer) => Instruction::Load32(transfer),
                (_, transfer) => Instruction::Load(access, transfer),
            },
            Op::Store {
                value,
                access,
                address,
                ..
            } => match (access.bytes(), self.transfer(value, address)) {
                (4, transfer) => Instruction::Store32(transfer),
                (bytes, transfer) => Instruction::Store(bytes as u8, transfer),
            },
            Op::Clear { address, size, .. } => Instruction::Clear {
                pointer: self.pointer(address, 0),
                size,
            },
            Op::CopyMemory { to, from, size, .. } => Instruction::CopyMemory {
                to: self.pointer(to, 0),
                from: self.pointer(from, 1),
                size,
            },
            Op::Call(ref call) => {
                let results = call
                    .results
                    .iter()
                    .map(|&reg| (self.reg(reg), function.regs[reg].ty))
                    .collect();
                self.call(call, results, false)
            }
            Op::Phi { .. } => return,
            // Only the contest's timer is given a line, and the interpreter keeps no time.
            Op::Line { dst } => Instruction::Copy(self.reg(dst), self.preset(Preset::Number(0))),
            Op::VariadicArea { dst } => Instruction::VariadicArea(self.reg(dst)),
            Op::Alloca { dst, size, below } => {
                let name = self.routine.dynamic.len() as u32;
                let variable = function.regs[dst].variable.as_ref();
                self.routine
                    .dynamic
                    .push(variable.map(|it| it.name.clone()).unwrap_or_default());
                let below = below.map(|reg| self.reg(reg));
                Instruction::Alloca {
                    dst: self.reg(dst),
                    size: self.operand(size),
                    below,
                    name,
                }
            }
            Op::CheckIndex { index, length } => Instruction::CheckIndex {
                index: self.operand(index),
                length,
            },
            Op::Forget(Base::Reg(reg)) => Instruction::Forget(self.reg(reg)),
            Op::Forget(base) => Instruction::ForgetSlot(self.base(base)),
        };
        self.emit(instruction);
    }

    fn call(
        &mut self,
        call: &ir::Call,
        results: Vec<(Register, Type)>,
        is_tail: bool,
    ) -> Instruction {
        let callee = match call.callee {
            ir::Callee::Direct(global) => Callee::Symbol(
                self.linker
                    .global(&self.function.globals[global], self.site),
            ),
            ir::Callee::Indirect(pointer) => Callee::Pointer(self.operand(pointer)),
        };
        let arguments = call
            .arguments
            .iter()
            .map(|&it| (self.operand(it), self.function.type_of(it)))
            .collect();
        Instruction::Call(Box::new(CallSite {
            callee,
            arguments,
            results: results.into(),
            is_tail,
        }))
    }

    fn target(&self, from: Block, to: Block) -> Pc {
        self.edges
            .get(&(from, to))
            .map_or(self.routine.blocks[to.index()], |edge| edge.stub)
    }

    fn exit(&mut self, block: Block, exit: &Exit) {
        let instruction = match *exit {
            Exit::Jump(to) => Instruction::Jump(self.target(block, to)),
            Exit::Branch {
                test,
                left,
                right,
                then,
                otherwise,
            } => {
                let (then, otherwise) = (self.target(block, then), self.target(block, otherwise));
                let fork = Fork {
                    left: self.operand(left),
                    right: self.operand(right),
                    then,
                    otherwise,
                };
                branch(test, self.function.type_of(left), fork)
            }
            Exit::Table { index, ref targets } => Instruction::Table(
                self.operand(index),
                targets.iter().map(|&to| self.target(block, to)).collect(),
            ),
            Exit::Return(ref values) => {
                Instruction::Return([0, 1].map(|at| Some(self.operand(*values.get(at)?))))
            }
            Exit::TailCall(ref call) => {
                // The return is reached only from the library, which makes no frame to replace the caller's.
                let types = &self.function.results;
                let results: Vec<_> = types
                    .iter()
                    .enumerate()
                    .map(|(at, &ty)| (self.scratch(at), ty))
                    .collect();
                let values = [0, 1].map(|at| Some(results.get(at)?.0));
                let call = self.call(call, results, true);
                self.emit(call);
                Instruction::Return(values)
            }
            Exit::Unreachable => Instruction::Unreachable,
            Exit::Trap => Instruction::Trap,
        };
        self.emit(instruction);
    }
}

fn binary(op: BinaryOp, ty: Type, three: Three) -> Instruction {
    match (op, ty) {
        (BinaryOp::Add, Type::I32) => Instruction::Add32(three),
        (BinaryOp::Sub, Type::I32) => Instruction::Sub32(three),
        (BinaryOp::Mul, Type::I32) => Instruction::Mul32(three),
        (BinaryOp::Div, Type::I32) => Instruction::Div32(three),
        (BinaryOp::Rem, Type::I32) => Instruction::Rem32(three),
        (BinaryOp::Mul, Type::I64) => Instruction::Mul64(three),
        (BinaryOp::Offset, Type::I32) => Instruction::Offset32(three),
        (BinaryOp::Offset, Type::I64) => Instruction::Offset64(three),
        _ => Instruction::Binary(op, ty, three),
    }
}

/// Every signed test of integers is `==` or `<`, with its operands or its targets exchanged.
fn branch(test: Test, ty: Type, fork: Fork) -> Instruction {
    let negated = |fork: Fork| Fork {
        then: fork.otherwise,
        otherwise: fork.then,
        ..fork
    };
    let mirrored = Fork {
        left: fork.right,
        right: fork.left,
        ..fork
    };
    match test {
        _ if ty.is_float() => Instruction::Branch(test, ty, fork),
        Test::Eq => Instruction::BranchEq(fork),
        Test::Ne => Instruction::BranchEq(negated(fork)),
        Test::Lt => Instruction::BranchLt(fork),
        Test::Ge => Instruction::BranchLt(negated(fork)),
        Test::Gt => Instruction::BranchLt(mirrored),
        Test::Le => Instruction::BranchLt(negated(mirrored)),
        _ => Instruction::Branch(test, ty, fork),
    }
}
