//! Lowering: from a typed body to three-address code.
//!
//! Scalars become registers or loads and stores, aggregates and 128-bit numbers become addresses, conditions become
//! branches, and calls are taken apart by the psABI until they pass only scalars.

mod abi;
mod arithmetic;
mod builder;
mod call;
mod escape;
mod expression;
mod memory;
mod place;
mod statement;
mod switch;
mod wide;

use glassc_hir::Target;
use glassc_hir::typed::{self, Body, ExprKind, LabelId, LocalId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use self::abi::Shape;
use self::builder::Builder;
use self::place::Location;
use crate::Checkpoint;
use crate::ir::{
    Address, Base, BinaryOp, Block, Exit, Function, Global, Op, Operand, Reg, RegInfo, SlotInfo,
    Type, Variable,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Plain,
    /// For the warnings and the interpreter: with `CheckIndex` and `Forget`, and with unreachable blocks. A run of
    /// unreachable statements starts with an empty block whose exit has the first statement as its origin.
    Checked,
}

/// What an expression gives.
#[derive(Clone, Copy)]
enum Value {
    Void,
    Scalar(Operand),
    /// An aggregate, a `long double` or an `__int128`, which is never in a register.
    Memory(Address),
}

impl Value {
    fn scalar(self) -> Operand {
        let Self::Scalar(operand) = self else {
            unreachable!("the checker gives this operand a scalar type")
        };
        operand
    }

    fn address(self) -> Address {
        let Self::Memory(address) = self else {
            unreachable!("the checker gives this operand a type that is in memory")
        };
        address
    }
}

struct Lowerer<'a> {
    body: &'a Body,
    source: &'a typed::Function,
    mode: Mode,
    checkpoint: Checkpoint<'a>,
    code: Builder,
    /// Where each local lives.
    homes: Vec<Location>,
    labels: FxHashMap<LabelId, Block>,
    /// The block through which every computed `goto` passes, and the register that tells it where to go.
    dispatcher: Option<(Block, Reg)>,
    break_to: Option<Block>,
    continue_to: Option<Block>,
    /// The old value and the operand of the innermost `Modify`.
    modifying: (Value, Value),
    /// The innermost array of variable length, under which the next one goes.
    stack_top: Option<Reg>,
    /// Where the caller wants a large result.
    result_address: Option<Address>,
    never_return: FxHashSet<Global>,
}

/// `None` if the body is flawed.
pub(crate) fn lower(
    body: &Body,
    target: Target,
    mode: Mode,
    checkpoint: Checkpoint<'_>,
) -> Option<Function> {
    let source = body.function.as_ref().filter(|_| !body.is_flawed)?;
    let mut lowerer = Lowerer {
        body,
        source,
        mode,
        checkpoint,
        code: Builder::new(source.symbol.linked()?.link.clone(), target, source.name),
        homes: Vec::new(),
        labels: FxHashMap::default(),
        dispatcher: None,
        break_to: None,
        continue_to: None,
        modifying: (Value::Void, Value::Void),
        stack_top: None,
        result_address: None,
        never_return: FxHashSet::default(),
    };
    lowerer.function();
    let mut function = lowerer.code.finish();
    if mode == Mode::Plain {
        function.remove_unreachable_blocks();
    }
    Some(function)
}

impl Lowerer<'_> {
    fn function(&mut self) {
        let (body, source) = (self.body, self.source);
        let escapes = escape::escaping_locals(body);
        self.homes = body
            .local_ids()
            .map(|local| self.home(local, escapes.contains(local.index())))
            .collect();
        self.receive_parameters();

        // Memory from `alloca` lasts until the function returns, so then no array may give its space back.
        if body.locals.iter().any(|local| local.ty.has_variable_size())
            && !body
                .exprs()
                .any(|(_, expr)| matches!(expr.kind, ExprKind::Alloca(_)))
        {
            let size = self.code.word_constant(0);
            self.stack_top = Some(self.code.compute(self.code.word, |dst| Op::Alloca {
                dst,
                size,
                below: None,
            }));
        }
        source
            .statements
            .iter()
            .for_each(|statement| self.statement(statement));

        self.code.at(source.end);
        let is_main = source.symbol.name == "main" && self.code.function.results[..] == [Type::I32];
        self.code.end(Exit::Return(if is_main {
            smallvec![Operand::int(Type::I32, 0)]
        } else {
            smallvec![]
        }));
    }

    fn variable(&self, local: LocalId) -> Option<Variable> {
        let name = &self.body[local].name;
        (!name.is_empty()).then(|| Variable {
            name: name.clone(),
            local: Some(local),
        })
    }

    fn home(&mut self, id: LocalId, escapes: bool) -> Location {
        let (local, variable, word) = (&self.body[id], self.variable(id), self.code.word);
        let (size, align) = (local.ty.size().unwrap_or(0), local.align.max(1));
        let function = &mut self.code.function;
        Location::Memory(match Shape::of(&local.ty) {
            Shape::Scalar(ty) if !escapes => {
                return Location::Register(function.regs.push(RegInfo { ty, variable }));
            }
            _ if local.ty.has_variable_size() => Address::new(Base::Reg(
                function.regs.push(RegInfo { ty: word, variable }),
            )),
            _ if align > STACK_ALIGN => {
                let slot = function.slots.push(SlotInfo {
                    size: size + align,
                    align: STACK_ALIGN,
                    variable,
                });
                let start = self.code.pointer(Address::new(Base::Slot(slot)));
                let aligned = self.align_up(start, align);
                self.code.pointee(aligned)
            }
            _ => Address::new(Base::Slot(function.slots.push(SlotInfo {
                size,
                align,
                variable,
            }))),
        })
    }

    fn align_up(&mut self, pointer: Operand, align: u64) -> Operand {
        let negated = self
            .code
            .binary(BinaryOp::Sub, self.code.word_constant(0), pointer);
        let padding = self
            .code
            .immediate(BinaryOp::And, negated, align as i64 - 1);
        self.code.binary(BinaryOp::Offset, pointer, padding)
    }
}

const STACK_ALIGN: u64 = 16;
