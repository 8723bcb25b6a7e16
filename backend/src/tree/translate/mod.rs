//! Translation from a typed body to a tree (Appel, chapter 7).
//!
//! `return` moves the result to `%RV`, and jumps to the label `done`:
//!
//! ```before
//! int area(int width, int height) { return width * height / 2; }
//! ```
//! ```after
//! function area(width, height)
//! SEQ(
//!   MOVE(TEMP %RV, BINOP(DIV, BINOP(MUL, TEMP width, TEMP height), CONST 2)),
//!   JUMP done)
//! ```
//!
//! | file | what it translates |
//! | --- | --- |
//! | `forms` | between `Ex`, `Nx` and `Cx` |
//! | `expression`, `arithmetic`, `chain`, `condition` | values |
//! | `place`, `initializer` | variables, elements, members, and writes to them |
//! | `statement` | control flow |
//! | `static_link` | what nested functions need |

mod arithmetic;
mod chain;
mod condition;
mod expression;
mod forms;
mod initializer;
mod place;
mod statement;
mod static_link;

use std::collections::hash_map::Entry;

use glassc_hir::typed::{self, Body, Function, LabelId, Local, LocalId, StmtKind};
use glassc_hir::{NodeId, Ty};
use rustc_hash::FxHashMap;

use self::place::Modification;
use super::frame::{Frame, InFrame};
use super::language::{Exp, Label, Stm, Temp};
use super::{Input, Refusal};
use crate::ir::{Access, Type};
use crate::lower::{InMemory, Residence, access};

/// Every stage walks a tree by recursion, so its depth has a limit.
const MAX_DEPTH: usize = 2000;
/// An offset in the frame must fit in a `CONST` of 32 bits.
const MAX_FRAME_BYTES: u64 = i32::MAX as u64;

type Outcome<T> = Result<T, Refusal>;

pub(super) struct Procedure {
    pub(super) frame: Frame,
    pub(super) body: Stm,
}

pub(super) fn translate(input: &Input<'_>) -> Outcome<Procedure> {
    let procedure = input.procedure;
    if procedure.body().is_flawed {
        return Err(Refusal::new("a function with errors", NodeId::default()));
    }
    let function = procedure.function();

    let word = Type::word(input.machine.target());
    let mut translator = Translator {
        input,
        procedure,
        body: procedure.body(),
        frame: Frame::new(procedure.link().clone(), word, function.name),
        homes: FxHashMap::default(),
        labels: FxHashMap::default(),
        break_to: None,
        continue_to: None,
        modification: None,
        depth: 0,
    };

    let body = translator.function(function)?;
    let frame = translator.frame;
    Ok(Procedure { frame, body })
}

struct Translator<'a> {
    input: &'a Input<'a>,
    procedure: typed::Procedure<'a>,
    body: &'a Body,
    frame: Frame,
    /// For each local of the function, and each in the frames around it.
    homes: FxHashMap<LocalId, Home>,
    labels: FxHashMap<LabelId, Label>,
    break_to: Option<Label>,
    continue_to: Option<Label>,
    /// The innermost `x += y` or `x++` that is being translated.
    modification: Option<Modification>,
    depth: usize,
}

/// Where a variable lives. The book calls this its *access*.
#[derive(Clone, Copy)]
enum Home {
    InReg(Temp),
    /// At this offset from the frame pointer of the function that declares it.
    InFrame(i64),
}

impl Translator<'_> {
    fn function(&mut self, function: &Function) -> Outcome<Stm> {
        if !function.result.is_void() {
            let ty = scalar(&function.result, function.name)?.ty();
            self.frame.rv = Some(self.frame.result_temp(ty));
        }

        let mut statements = Vec::new();
        if self.procedure.has_static_link() {
            statements.push(self.receive_static_link());
        }
        self.choose_homes()?;

        for (local, passed_type) in &function.parameters {
            statements.push(self.receive(*local, passed_type)?);
        }
        for statement in &function.statements {
            statements.push(self.statement(statement)?);
        }
        statements.extend(self.result_of_main(function));
        Ok(Stm::seq(statements, function.name))
    }

    fn choose_homes(&mut self) -> Outcome<()> {
        self.frame.locals = self.lay_out(self.procedure)?;

        let outwards = self.procedure.outwards();
        let linked = outwards.take_while(|inner| inner.has_static_link());
        for outer in linked.filter_map(typed::Procedure::parent) {
            self.lay_out(outer)?;
        }

        for id in self.procedure.locals() {
            let local = &self.body[id];
            if self.body.cleanup(id).is_some() {
                return Err(Refusal::new("the attribute `cleanup`", local.node));
            }

            if let Entry::Vacant(home) = self.homes.entry(id) {
                let ty = scalar(&local.ty, local.node)?.ty();
                home.insert(Home::InReg(self.frame.named_temp(&local.name, ty)));
            }
        }
        Ok(())
    }

    /// Gives a home to each variable that must be in the frame of `procedure`. Returns that frame.
    fn lay_out(&mut self, procedure: typed::Procedure<'_>) -> Outcome<Vec<InFrame>> {
        let mut contents = Vec::new();
        if procedure.has_static_link() {
            contents.push(InFrame {
                name: "the static link".into(),
                depth: self.input.machine.target().word_bytes(),
                source: procedure.function().name,
            });
        }

        let residence = Residence::of(procedure);
        for id in procedure.locals() {
            if matches!(residence.in_memory(id), None | Some(InMemory::TooWide)) {
                continue;
            }

            let taken = contents.last().map_or(0, |above| above.depth);
            let variable = place_below(taken, &self.body[id])?;
            self.homes
                .insert(id, Home::InFrame(-(variable.depth as i64)));
            contents.push(variable);
        }
        Ok(contents)
    }

    /// Moves an argument to the home of its parameter, unless it can arrive there. The book calls
    /// this the *view shift*.
    fn receive(&mut self, id: LocalId, passed_type: &Ty) -> Outcome<Stm> {
        let local = &self.body[id];
        let passed = scalar(passed_type, local.node)?;
        let home = self.variable(id, local.node)?;

        if let Some(temp) = home.as_temp()
            && access(&local.ty) == Some(passed)
        {
            self.frame.formals.push(temp);
            return Ok(Stm::empty(local.node));
        }

        let formal = self.frame.new_temp(passed.ty());
        self.frame.formals.push(formal);
        let argument = self.frame.temp(formal, local.node);
        let value = arithmetic::convert(argument, passed_type, &local.ty, local.node)?;
        Ok(Stm::assign(home, value, local.node))
    }

    /// C says that `main` returns 0 if it reaches its closing brace.
    fn result_of_main(&self, function: &Function) -> Option<Stm> {
        let last = function.statements.last().map(|statement| &statement.kind);
        if self.frame.name != "main" || matches!(last, Some(StmtKind::Return(_))) {
            return None;
        }

        let result = self.frame.temp(self.frame.rv?, function.end);
        let zero = Exp::constant(result.ty, 0, function.end);
        Some(Stm::assign(result, zero, function.end))
    }

    /// Runs `step` so many levels further down.
    fn nested<T>(
        &mut self,
        levels: usize,
        source: NodeId,
        step: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.depth + levels > MAX_DEPTH {
            let what = format!("a tree that is more than {MAX_DEPTH} levels deep");
            return Err(Refusal::new(what, source));
        }

        self.depth += levels;
        let outcome = step(self);
        self.depth -= levels;
        outcome
    }
}

/// A place for a variable below the `taken` bytes at the top of a frame.
fn place_below(taken: u64, local: &Local) -> Outcome<InFrame> {
    let Some(size) = local.ty.size() else {
        return Err(Refusal::new("an array of variable length", local.node));
    };
    if local.align > Frame::ALIGN {
        return Err(Refusal::new("an alignment above 16 bytes", local.node));
    }

    let depth = (taken + size).next_multiple_of(local.align.max(1));
    if depth > MAX_FRAME_BYTES {
        return Err(Refusal::new("a frame of 2 GiB or more", local.node));
    }

    Ok(InFrame {
        name: local.name.clone(),
        depth,
        source: local.node,
    })
}

/// How a value of this type is loaded and stored. A tree has only values that fit in a register.
fn scalar(ty: &Ty, source: NodeId) -> Outcome<Access> {
    let what = match access(ty) {
        _ if ty.is_atomic() => "an atomic variable",
        _ if ty.bit_width().is_some() => "a bit-field",
        Some(access) => return Ok(access),
        None if ty.is_float() => "`long double`",
        None if ty.is_integer() => "`__int128`",
        None => "a whole struct or union as a value",
    };
    Err(Refusal::new(what, source))
}

#[cfg(test)]
mod tests {
    #[test]
    fn example() {
        crate::tree::tests::check_example(file!(), crate::tree::Stage::Tree);
    }
}
