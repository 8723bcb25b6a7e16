//! Turns one function of the IR into flat code.
//!
//! ```text
//! IR                 flat code                      the frame
//! x = add n, 1       Add32 r2, r0, r1               r0: the parameter n
//! return x           Return r2                      r1: the preset 1, r2: a temporary
//! ```
//!
//! An edge into a block with phis leads through a stub, which makes their copies.
//!
//! The code is made twice. The numbers of the registers depend on how many presets there are, and a
//! jump forwards needs the position of its target. The first round only finds those out.

mod homes;
mod specialise;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use self::homes::{Home, Homes, assign_homes};
use self::specialise::{binary, branch, load, store};
use super::code::{
    CallSite, Callee, Fork, Instruction, Operands, Pc, Preset, Register, Routine, StackSlot,
    Transfer, TypedRegister,
};
use super::fault::Site;
use crate::ir::{
    self, Address, Base, Block, Check, Exit, Global, GlobalInfo, Op, Operand, Reg, UnaryOp,
};

pub(super) struct Decoded {
    pub(super) routine: Routine,
    pub(super) code: Vec<Instruction>,
    /// The site of each instruction.
    pub(super) sites: Vec<Site>,
}

/// Gives the position among the program's symbols of a global that is used at a site.
type SymbolOf<'a, 'p> = &'a mut dyn FnMut(&'p GlobalInfo, Site) -> u32;

/// `position` is the function's number in a [`Site`], and its code will be placed at `start`.
pub(super) fn decode<'p>(
    function: &'p ir::Function,
    position: usize,
    start: Pc,
    symbol_of: SymbolOf<'_, 'p>,
) -> Decoded {
    let homes = assign_homes(function);
    let mut decoder = Decoder {
        function,
        symbol_of,
        start,
        site: Site {
            function: position,
            origin: function.origin,
        },
        routine: routine_without_code(function, position, &homes),
        preset_positions: FxHashMap::default(),
        homes,
        edges: edges_with_phis(function),
        code: Vec::new(),
        sites: Vec::new(),
    };

    decoder.body();
    decoder.body();

    Decoded {
        routine: decoder.routine,
        code: decoder.code,
        sites: decoder.sites,
    }
}

fn routine_without_code(function: &ir::Function, position: usize, homes: &Homes) -> Routine {
    let parameters = function.parameters.iter().map(|&reg| function.regs[reg].ty);
    let slots = function.slots.values().map(|slot| StackSlot {
        name: name_of(slot.variable.as_ref()),
        size: slot.size,
    });

    Routine {
        function: position,
        parameters: parameters.collect(),
        variadic: function.variadic,
        // A register with a home of its own is a preset, so that it is unset at the start.
        presets: vec![Preset::Unset; homes.own],
        slots: slots.collect(),
        dynamic_arrays: Vec::new(),
        registers: 0,
        blocks: vec![0; function.blocks.len()],
    }
}

fn name_of(variable: Option<&ir::Variable>) -> SmolStr {
    variable
        .map(|variable| variable.name.clone())
        .unwrap_or_default()
}

/// What the phis of a block do on one edge into it.
#[derive(Default)]
struct Edge {
    copies: Vec<PhiCopy>,
    /// Where the code for the copies starts.
    stub: Pc,
}

struct PhiCopy {
    dst: Reg,
    src: Operand,
}

/// The edges into blocks with phis, by the two blocks that they join.
fn edges_with_phis(function: &ir::Function) -> FxHashMap<(Block, Block), Edge> {
    let mut edges = FxHashMap::<_, Edge>::default();
    for (block, data) in &function.blocks {
        for inst in &data.insts {
            let Op::Phi { dst, ref sources } = inst.op else {
                continue;
            };
            for &(predecessor, src) in sources {
                let edge = edges.entry((predecessor, block)).or_default();
                edge.copies.push(PhiCopy { dst, src });
            }
        }
    }
    edges
}

struct Decoder<'a, 'p> {
    function: &'p ir::Function,
    symbol_of: SymbolOf<'a, 'p>,
    /// The position of the function's first instruction in the program's code.
    start: Pc,
    /// The site of the instruction that is being decoded.
    site: Site,
    routine: Routine,
    /// The position of each constant and address among the routine's presets.
    preset_positions: FxHashMap<Preset, usize>,
    homes: Homes,
    edges: FxHashMap<(Block, Block), Edge>,
    code: Vec<Instruction>,
    sites: Vec<Site>,
}

impl Decoder<'_, '_> {
    /// Makes the code of the whole function, in place of any from an earlier round.
    fn body(&mut self) {
        self.code.clear();
        self.sites.clear();
        self.routine.dynamic_arrays.clear();

        for (block, data) in &self.function.blocks {
            self.routine.blocks[block.index()] = self.here();
            for inst in &data.insts {
                self.site.origin = inst.origin;
                if let Some(instruction) = self.op(&inst.op) {
                    self.emit(instruction);
                }
            }

            self.site.origin = data.exit_origin;
            let exit = self.exit(block, &data.exit);
            self.emit(exit);

            let mut successors = data.exit.successors();
            successors.sort_unstable();
            successors.dedup();
            for successor in successors {
                self.stub(block, successor);
            }
        }

        // This makes the frame large enough for all that comes before the scratch registers.
        self.scratch(0);
    }

    /// Emits the copies of an edge. Phis copy all at once, so every source is saved first.
    fn stub(&mut self, from: Block, to: Block) {
        let Some(mut edge) = self.edges.remove(&(from, to)) else {
            return;
        };
        edge.stub = self.here();

        for (position, copy) in edge.copies.iter().enumerate() {
            let dst = self.scratch(position);
            let src = self.operand(copy.src);
            self.emit(Instruction::Copy { dst, src });
        }
        for (position, copy) in edge.copies.iter().enumerate() {
            let dst = self.reg(copy.dst);
            let src = self.scratch(position);
            self.emit(Instruction::Copy { dst, src });
        }

        self.emit(Instruction::Jump(self.routine.blocks[to.index()]));
        self.edges.insert((from, to), edge);
    }

    fn here(&self) -> Pc {
        self.start + self.code.len() as Pc
    }

    fn emit(&mut self, instruction: Instruction) {
        self.code.push(instruction);
        self.sites.push(self.site);
    }

    // Operands

    fn first_slot(&self) -> usize {
        self.routine.parameters.len() + self.routine.presets.len()
    }

    fn temporary(&self, position: usize) -> Register {
        Register((self.first_slot() + self.routine.slots.len() + position) as u32)
    }

    /// A register for the decoder's own use. These follow the temporaries.
    fn scratch(&mut self, position: usize) -> Register {
        let register = self.temporary(self.homes.temporaries + position);
        self.routine.registers = self.routine.registers.max(register.index() + 1);
        register
    }

    fn reg(&self, reg: Reg) -> Register {
        match self.homes.of[reg] {
            Home::Own(position) => Register(position as u32),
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
                let symbol = self.symbol(global);
                self.preset(Preset::AddressOf(symbol))
            }
        }
    }

    fn symbol(&mut self, global: Global) -> u32 {
        (self.symbol_of)(&self.function.globals[global], self.site)
    }

    fn transfer(&mut self, value: Register, address: Address) -> Transfer {
        Transfer {
            value,
            base: self.base(address.base),
            offset: address.offset,
        }
    }

    /// Emits code that computes an address into a scratch register.
    fn pointer(&mut self, address: Address, scratch: usize) -> Register {
        let pointer = self.scratch(scratch);
        let transfer = self.transfer(pointer, address);
        self.emit(Instruction::AddressOf(transfer));
        pointer
    }

    fn operands(&mut self, dst: Reg, left: Operand, right: Operand) -> Operands {
        Operands {
            dst: self.reg(dst),
            left: self.operand(left),
            right: self.operand(right),
        }
    }

    // Instructions

    /// `None` for a phi, whose copies are on the edges.
    fn op(&mut self, op: &Op) -> Option<Instruction> {
        let function = self.function;
        Some(match *op {
            Op::Copy { dst, src } => self.copy(dst, src),
            Op::Unary { dst, op, src } => self.unary(op, dst, src),
            Op::Binary {
                dst,
                op,
                left,
                right,
            } => binary(op, function.regs[dst].ty, self.operands(dst, left, right)),
            Op::Compare {
                dst,
                test,
                left,
                right,
            } => {
                let operands = self.operands(dst, left, right);
                Instruction::Compare(test, function.type_of(left), operands)
            }

            Op::AddressOf { dst, address } => {
                Instruction::AddressOf(self.transfer(self.reg(dst), address))
            }
            Op::Load {
                dst,
                access,
                address,
                ..
            } => load(access, self.transfer(self.reg(dst), address)),
            Op::Store {
                value,
                access,
                address,
                ..
            } => {
                let value = self.operand(value);
                store(access, self.transfer(value, address))
            }
            Op::Clear { address, size, .. } => Instruction::Clear {
                pointer: self.pointer(address, 0),
                size,
            },
            Op::CopyMemory { to, from, size, .. } => Instruction::CopyMemory {
                to: self.pointer(to, 0),
                from: self.pointer(from, 1),
                size,
            },
            Op::Alloca { dst, size, below } => self.alloca(dst, size, below),

            Op::Call(ref call) => self.check(call).unwrap_or_else(|| self.call(call)),
            Op::Asm(_) => Instruction::Asm,
            Op::VariadicArea { dst } => Instruction::VariadicArea(self.reg(dst)),
            // Only the contest's timer is given a line, and the interpreter keeps no time.
            Op::Line { dst } => Instruction::Copy {
                dst: self.reg(dst),
                src: self.preset(Preset::Number(0)),
            },

            Op::CheckIndex { index, length } => Instruction::CheckIndex {
                index: self.operand(index),
                length,
            },
            Op::Forget(Base::Reg(reg)) => Instruction::Forget(self.reg(reg)),
            Op::Forget(base) => Instruction::ForgetSlot(self.base(base)),
            Op::Phi { .. } => return None,
        })
    }

    fn copy(&mut self, dst: Reg, src: Operand) -> Instruction {
        Instruction::Copy {
            dst: self.reg(dst),
            src: self.operand(src),
        }
    }

    fn unary(&mut self, op: UnaryOp, dst: Reg, src: Operand) -> Instruction {
        // A register holds an `I32` sign-extended already.
        if matches!(op, UnaryOp::SignExtend) {
            return self.copy(dst, src);
        }

        Instruction::Unary {
            op,
            from: self.function.type_of(src),
            to: self.function.regs[dst].ty,
            dst: self.reg(dst),
            src: self.operand(src),
        }
    }

    fn alloca(&mut self, dst: Reg, size: Operand, below: Option<Reg>) -> Instruction {
        let name = self.routine.dynamic_arrays.len() as u32;
        let variable = self.function.regs[dst].variable.as_ref();
        self.routine.dynamic_arrays.push(name_of(variable));

        Instruction::Alloca {
            dst: self.reg(dst),
            size: self.operand(size),
            below: below.map(|reg| self.reg(reg)),
            name,
        }
    }

    /// `None` for an ordinary call.
    fn check(&mut self, call: &ir::Call) -> Option<Instruction> {
        let (ir::Callee::Direct(global), &[left, right]) = (call.callee, &call.arguments[..])
        else {
            return None;
        };
        let check = Check::named(&self.function.globals[global].name)?;

        let operands = Operands {
            dst: match call.results.first() {
                Some(&reg) => self.reg(reg),
                None => self.scratch(0),
            },
            left: self.operand(left),
            right: self.operand(right),
        };
        Some(Instruction::Check(
            check,
            self.function.type_of(left),
            operands,
        ))
    }

    fn call(&mut self, call: &ir::Call) -> Instruction {
        let mut site = self.call_site(call);
        for &reg in &call.results {
            site.results.push(TypedRegister {
                register: self.reg(reg),
                ty: self.function.regs[reg].ty,
            });
        }
        Instruction::Call(site)
    }

    /// Emits a tail call, and gives a return to follow it. That return is reached only after a
    /// library function, which makes no frame to replace the caller's.
    fn tail_call(&mut self, call: &ir::Call) -> Instruction {
        let mut site = self.call_site(call);
        site.is_tail = true;
        for (position, &ty) in self.function.results.iter().enumerate() {
            let register = self.scratch(position);
            site.results.push(TypedRegister { register, ty });
        }

        let results = [0, 1].map(|position| Some(site.results.get(position)?.register));
        self.emit(Instruction::Call(site));
        Instruction::Return(results)
    }

    /// A call with its callee and its arguments, and no results yet.
    fn call_site(&mut self, call: &ir::Call) -> Box<CallSite> {
        let callee = match call.callee {
            ir::Callee::Direct(global) => Callee::Symbol(self.symbol(global)),
            ir::Callee::Indirect(pointer) => Callee::Pointer(self.operand(pointer)),
        };

        let mut arguments = Vec::with_capacity(call.arguments.len());
        for &argument in &call.arguments {
            arguments.push(TypedRegister {
                register: self.operand(argument),
                ty: self.function.type_of(argument),
            });
        }

        Box::new(CallSite {
            callee,
            arguments: arguments.into(),
            results: SmallVec::new(),
            is_tail: false,
        })
    }

    fn exit(&mut self, block: Block, exit: &Exit) -> Instruction {
        match *exit {
            Exit::Jump(to) => Instruction::Jump(self.target(block, to)),
            Exit::Branch {
                test,
                left,
                right,
                then,
                otherwise,
            } => {
                let fork = Fork {
                    left: self.operand(left),
                    right: self.operand(right),
                    then: self.target(block, then),
                    otherwise: self.target(block, otherwise),
                };
                branch(test, self.function.type_of(left), fork)
            }
            Exit::Table { index, ref targets } => {
                let targets = targets.iter().map(|&to| self.target(block, to)).collect();
                Instruction::Table(self.operand(index), targets)
            }

            Exit::Return(ref values) => {
                let first = values.first().map(|&value| self.operand(value));
                let second = values.get(1).map(|&value| self.operand(value));
                Instruction::Return([first, second])
            }
            Exit::TailCall(ref call) => self.tail_call(call),
            Exit::Unreachable => Instruction::Unreachable,
            Exit::Trap => Instruction::Trap,
        }
    }

    /// Where a jump along an edge goes: to its stub if it has one.
    fn target(&self, from: Block, to: Block) -> Pc {
        match self.edges.get(&(from, to)) {
            Some(edge) => edge.stub,
            None => self.routine.blocks[to.index()],
        }
    }
}
