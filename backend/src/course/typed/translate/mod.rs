//! From typed bodies to the language of [`super::program`], in one walk over each function.
//!
//! | file | what it translates |
//! | --- | --- |
//! | `symbols` | types, global variables, strings and the names of functions |
//! | `builder` | nothing: it holds the blocks that are being filled |
//! | `expression`, `condition` | values, and jumps that depend on them |
//! | `place` | addresses, and the first values of variables |
//! | `statement` | control flow |
//!
//! It takes all of SysY, and the C that needs no other types.

mod builder;
mod condition;
mod expression;
mod place;
mod statement;
mod symbols;

use glassc_hir::NodeId;
use glassc_hir::typed::{Body, LabelId, LocalId, Procedure};
use rustc_hash::FxHashMap;

use self::builder::Builder;
use self::symbols::{Symbols, type_of};
use super::program::{Exit, Function, Header, Program, Type, Value, ValueKind};
use super::{Format, Input, Outcome, refuse};
use crate::course::Source;
use crate::ir::Origin;

pub(super) fn program(input: &Input<'_>, format: Format) -> Outcome<Program> {
    let positions = match input.only {
        Some(position) => position..position + 1,
        None => 0..input.functions.len(),
    };

    let mut symbols = Symbols::new(input);
    if input.only.is_none() {
        symbols.add_variables()?;
    }

    // A call must agree with its callee's header, which may come later.
    let mut headers = Vec::new();
    for position in positions.clone() {
        headers.push(symbols.define(input.functions[position], position)?);
    }

    let mut functions = Vec::new();
    for (position, header) in positions.zip(headers) {
        let translator = Translator {
            input,
            format,
            position,
            body: input.functions[position].body(),
            symbols: &mut symbols,
            code: Builder::new(header.source),
            homes: FxHashMap::default(),
            constants: FxHashMap::default(),
            labels: FxHashMap::default(),
            break_to: None,
            continue_to: None,
            modification: None,
        };
        functions.push(translator.function(input.functions[position], header)?);
    }
    Ok(symbols.into_program(functions))
}

fn source_of(function: usize, node: NodeId) -> Source {
    Source::Code(function, Origin { node, inlined: 0 })
}

/// The state of the walk over one function.
struct Translator<'t, 'a> {
    input: &'a Input<'a>,
    format: Format,
    /// The function's position in the input.
    position: usize,
    body: &'a Body,
    symbols: &'t mut Symbols<'a>,
    code: Builder,
    /// The address of each local that has a cell.
    homes: FxHashMap<LocalId, Value>,
    /// The values of `const` scalars. One gets a cell only if its address is needed.
    constants: FxHashMap<LocalId, Value>,
    labels: FxHashMap<LabelId, usize>,
    break_to: Option<usize>,
    continue_to: Option<usize>,
    /// The innermost `x += y` or `x++` that is being translated.
    modification: Option<Modification>,
}

/// The checker writes `x += y` as `x = OldValue + Operand`. These are the values of the two.
struct Modification {
    old_value: Value,
    operand: Value,
}

impl Translator<'_, '_> {
    fn function(mut self, procedure: Procedure<'_>, header: Header) -> Outcome<Function> {
        let function = procedure.function();
        self.refuse_variable_lengths(procedure)?;

        for (position, &(local, _)) in function.parameters.iter().enumerate() {
            let home = self.home(local)?;
            let ty = header.signature.parameters[position].clone();
            let argument = Value {
                kind: ValueKind::Parameter(position),
                ty,
            };

            let source = self.source(self.body[local].node);
            let value = self.convert(argument, home.ty.inner().clone(), source)?;
            self.code.store(value, home, source);
        }
        self.statements(&function.statements)?;

        // Both formats want a value even where the source has none, and `main` must return 0.
        let result = zero_result(&header.signature.result);
        self.code
            .end(Exit::Return(result), self.source(function.end));
        Ok(self.code.finish(header))
    }

    /// The checker keeps each length in a variable of its own, whose type would be blamed.
    fn refuse_variable_lengths(&self, procedure: Procedure<'_>) -> Outcome<()> {
        let mut locals = procedure.locals().map(|local| &self.body[local]);
        match locals.find(|local| local.ty.has_variable_size()) {
            Some(array) => refuse("an array of variable length", self.source(array.node)),
            None => Ok(()),
        }
    }

    fn source(&self, node: NodeId) -> Source {
        source_of(self.position, node)
    }

    fn result_type(&self) -> Outcome<Type> {
        let function = self.input.functions[self.position].function();
        type_of(&function.result, self.source(function.name))
    }
}

fn zero_result(ty: &Type) -> Option<Value> {
    (*ty != Type::Void).then(|| Value::constant(0, ty.clone()))
}
