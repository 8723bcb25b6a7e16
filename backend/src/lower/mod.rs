//! Lowering: from a typed body to three-address code, in one walk over the tree.
//!
//! ```before
//! int area(int width, int height) { return width * height / 2; }
//! ```
//! ```after
//! function area(width, height) -> i32 {
//! B0:
//!   %2 = mul width, height
//!   %3 = div %2, 2
//!   return %3
//! }
//! ```
//!
//! | what is lowered | files |
//! | --- | --- |
//! | variables | `escape`, `locals`, `initializer`, `thread_local` |
//! | control flow | `statement`, `switch`, `condition`, `cleanup` |
//! | expressions | `expression`, `arithmetic`, `conversion`, `wide` |
//! | reads and writes | `place`, `assignment`, `bit_field`, `memory`, `volatile` |
//! | calls, until they pass only scalars | `call`, `callee`, `abi`, `leaves` |
//! | nested functions | `static_link` |
//! | atomic operations | `atomic`, `atomic_places` |
//! | inline assembly | `asm` |
//! | checks and other orders of operands, for fair tests | `strict` |
//!
//! Most of these files add methods to [`Lowerer`], which appends code through `builder`. The
//! examples are for rv64.

mod abi;
mod alignment;
mod arithmetic;
mod asm;
mod assignment;
mod atomic;
mod atomic_places;
mod bit_field;
mod builder;
mod call;
mod callee;
mod cleanup;
mod condition;
mod conversion;
mod escape;
mod expression;
mod initializer;
mod leaves;
mod locals;
mod memory;
mod place;
mod statement;
mod static_link;
mod strict;
mod switch;
#[cfg(test)]
mod tests;
mod thread_local;
mod volatile;
mod wide;

use glassc_hir::CodeOptions;
use glassc_hir::typed::{self, Body, LabelId, LocalId, Procedure};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;

use self::assignment::Modification;
use self::builder::Builder;
use self::cleanup::JumpTarget;
pub use self::escape::{InMemory, Residence};
pub(crate) use self::leaves::access;
use self::place::Location;
use self::static_link::Frames;
pub use self::strict::Leniency;
pub(crate) use self::strict::{Anchor, Strict};
use self::switch::Dispatcher;
use crate::Checkpoint;
use crate::ir::{
    Address, Block, Exit, Function, Global, Operand, Reg, Type, touches_float_environment,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// For the optimiser and the code generator.
    Plain,
    /// For the warnings and the interpreter: with `CheckIndex` and `Forget`. A run of unreachable
    /// statements starts with an empty block whose exit has the first statement as its origin.
    Checked,
}

/// Gives `None` if the body has errors. The result has its unreachable blocks.
pub(crate) fn lower(
    procedure: Procedure<'_>,
    options: &CodeOptions,
    mode: Mode,
    checkpoint: Checkpoint<'_>,
) -> Option<Function> {
    lower_with(procedure, options, mode, None, checkpoint)
}

/// Checked code, with what [`strict`] adds.
pub(crate) fn lower_strictly(
    procedure: Procedure<'_>,
    options: &CodeOptions,
    strict: Strict,
) -> Option<Function> {
    lower_with(procedure, options, Mode::Checked, Some(strict), &|| {})
}

fn lower_with(
    procedure: Procedure<'_>,
    options: &CodeOptions,
    mode: Mode,
    strict: Option<Strict>,
    checkpoint: Checkpoint<'_>,
) -> Option<Function> {
    let body = procedure.body();
    if body.is_flawed {
        return None;
    }
    let source = procedure.function();
    let name = source.symbol.linked()?.link.clone();

    let mut lowerer = Lowerer {
        body,
        procedure,
        source,
        options,
        mode,
        strict,
        checkpoint,
        code: Builder::new(name, options.machine.target(), source.name),
        homes: vec![None; body.locals.len()],
        frames: Frames::default(),
        labels: FxHashMap::default(),
        dispatcher: None,
        break_to: None,
        continue_to: None,
        cleanups: Vec::new(),
        modification: Modification::NONE,
        stack_top: None,
        result_address: None,
        never_return: FxHashSet::default(),
        may_change_rounding: (body.facts.symbols.iter())
            .any(|symbol| touches_float_environment(&symbol.name)),
    };
    lowerer.function();
    Some(lowerer.code.finish())
}

/// The state of the walk over one function.
struct Lowerer<'a> {
    body: &'a Body,
    procedure: Procedure<'a>,
    source: &'a typed::Function,
    /// The machine, and the flags of the build.
    options: &'a CodeOptions,
    mode: Mode,
    strict: Option<Strict>,
    checkpoint: Checkpoint<'a>,
    code: Builder,
    /// Where each local lives. Those of the other functions of the body have no home here.
    homes: Vec<Option<Location>>,
    frames: Frames,
    labels: FxHashMap<LabelId, Block>,
    /// The first computed `goto` makes it.
    dispatcher: Option<Dispatcher>,
    break_to: Option<JumpTarget>,
    continue_to: Option<JumpTarget>,
    /// The locals with the attribute `cleanup` that are in scope, in order.
    cleanups: Vec<LocalId>,
    /// The innermost `x += y` or `x++` that is being lowered.
    modification: Modification,
    /// The innermost array of variable length, under which the next one goes.
    stack_top: Option<Reg>,
    /// Where the caller wants a large result.
    result_address: Option<Address>,
    /// The `_Noreturn` functions that the body has named so far.
    never_return: FxHashSet<Global>,
    /// Whether the body calls `fesetround` or the like.
    may_change_rounding: bool,
}

impl Lowerer<'_> {
    fn function(&mut self) {
        let source = self.source;
        self.make_frame_record();
        self.choose_homes();
        self.receive_parameters();
        self.publish_fixed_addresses();
        self.mark_stack_top();

        for statement in &source.statements {
            self.statement(statement);
        }
        self.clean_up_to(0);

        // C says that `main` returns 0 if it reaches its closing brace.
        let is_main = source.symbol.name == "main"
            && self.procedure.parent().is_none()
            && self.code.function.results[..] == [Type::I32];
        let values = if is_main {
            smallvec![Operand::int(Type::I32, 0)]
        } else {
            smallvec![]
        };
        self.code.at(source.end);
        self.code.end(Exit::Return(values));
    }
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
