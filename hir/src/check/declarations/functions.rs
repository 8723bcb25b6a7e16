//! Function definitions (C17 6.9.1). Each is checked in two parts, by two queries:
//!
//! ```c
//! int twice(int n)        // the header declares `twice` in the file scope
//! { return 2 * n; }       // the body declares `n` again, as a variable, and checks the block
//! ```
//!
//! So typing in the block does not check the header again, nor any function that calls this one.

use std::sync::Arc;

use glassc_syntax::SyntaxKind;
use rustc_hash::FxHashSet;

use super::{Declared, OpenFunction};
use crate::check::Checker;
use crate::check::attributes::{Attributes, Subject};
use crate::check::statements::Flow;
use crate::check::types::ParameterType;
use crate::file_scope::Effect;
use crate::surface::{self, Declaration, Derivation, Ident, ParameterList};
use crate::symbol::Namespace;
use crate::typed::{Function, LocalId};
use crate::{Code, NodeId, Role, Signature, Symbol, SymbolKind, Ty};

/// A parameter and the type in which it arrives, as in [`Function::parameters`].
type Arrival = (LocalId, Ty);

// The header.
impl Checker<'_> {
    pub(crate) fn function_header(&mut self, function: &surface::Function) {
        self.with_header(function, |this, declared| {
            if declared.name.name == "main" && !this.is_sysy_main(&declared.ty) {
                this.report_not_sysy(declared.name.node, "a `main` other than `int main()`");
            }
            this.declare_linked(declared, Role::Definition);
            this.record_function_definition(declared.name);
        });
    }

    /// Checks a header, and has `declare` declare the function. `None` if the header is too broken.
    pub(super) fn with_header<T>(
        &mut self,
        function: &surface::Function,
        declare: impl FnOnce(&mut Self, &Declared) -> T,
    ) -> Option<T> {
        let head = &function.head;
        let name = head.declarator.name.as_ref()?;
        let (parameters, result_steps) = head.declarator.steps.split_last()?;

        let specified = self.specifiers(&function.specifiers, name.node);
        if specified.is_thread_local {
            let message = "only a variable can be `_Thread_local`";
            self.report(Code::BadDeclaration, specified.node, message);
        }
        if specified.storage == Some(SyntaxKind::TypedefKw) {
            let message = "a function's definition cannot be a `typedef`";
            self.report(Code::BadDeclaration, specified.node, message);
        }
        let attributes = self.attributes(&head.attributes, specified.attributes);
        let attributes = self.inner_attributes(&head.declarator, attributes);
        self.check_subject(&attributes, Subject::Function, name.node);

        let result = self.derive(specified.ty.clone(), result_steps, head.declarator.node);
        let result = self.returnable_type(result, name.node);
        let ty = self.derive_quietly(result, parameters, head.declarator.node);

        let declared = Declared {
            name,
            ty,
            specified: &specified,
            attributes,
            syntax: head,
            inferred_from: None,
        };
        Some(declare(self, &declared))
    }

    /// `result` if a function can return it, or else the error type.
    fn returnable_type(&mut self, result: Ty, node: NodeId) -> Ty {
        let is_array_or_function = result.is_array() || result.signature().is_some();
        if is_array_or_function || !(result.is_complete() || result.is_void()) {
            let message = format!("a function cannot return `{result}`");
            return self.bad_type(Code::BadDeclaration, node, message);
        }
        result
    }

    /// Derives the function's type, but keeps no finding or mention from its parameters. The body
    /// declares them again, and reports what is wrong with them.
    fn derive_quietly(&mut self, result: Ty, parameters: &Derivation, whole: NodeId) -> Ty {
        let findings = self.body.facts.findings.len();
        let mentions = self.body.facts.mentions.len();

        let ty = self.derive(result, std::slice::from_ref(parameters), whole);

        // One checker reads both parts of a nested function, and it reports an unknown name once.
        let mut dropped = self.body.facts.findings.split_off(findings);
        dropped.retain(|finding| self.in_body() && finding.code == Code::Undeclared);
        self.body.facts.findings.append(&mut dropped);
        self.body.facts.mentions.truncate(mentions);
        ty
    }

    fn is_sysy_main(&self, ty: &Ty) -> bool {
        ty.signature().is_some_and(|signature| {
            signature.parameters.is_empty() && signature.result.matches(&self.types.int())
        })
    }

    fn record_function_definition(&mut self, name: &Ident) {
        let place = self.place(name.node);
        if let Some(file) = &mut self.file {
            file.apply(Effect::Define(Box::new((name.name.clone(), place))));
        }
    }
}

// The body.
impl Checker<'_> {
    pub(crate) fn function_body(&mut self, function: &surface::Function) {
        let symbol = self.symbol_of_header(function);
        let checked = symbol.and_then(|symbol| self.definition(function, symbol, None));

        self.body.is_flawed |= checked.is_none();
        self.body.function = checked;
        self.report_missing_labels(None);
        self.report_undefined_nested_functions();
    }

    /// Checks the parameters and the block, with a new [`Flow`]. `None` if the header is too broken.
    pub(super) fn definition(
        &mut self,
        function: &surface::Function,
        symbol: Arc<Symbol>,
        nested: Option<OpenFunction>,
    ) -> Option<Function> {
        let declarator = &function.head.declarator;
        let name = declarator.name.as_ref()?;
        let block = function.block.as_ref()?;
        let signature = symbol.ty.signature()?;
        let Derivation::Function(list) = declarator.steps.last()? else {
            return None;
        };

        let result = self.completed(&signature.result).unqualified();
        self.body.is_flawed |= result.is_error();
        self.flow = Flow::new(result.clone());
        self.flow.is_variadic = list.variadic;
        self.flow.name = Some(name.node);
        self.flow.scope = nested.as_ref().map(|open| open.node).unwrap_or_default();
        self.flow.nested = nested;

        let first_local = self.body.locals.len();
        let first_expr = self.body.exprs.len();

        // The parameters and the outermost block are one scope.
        let mut statements = Vec::new();
        let parameters = self.scoped(self.flow.scope, |this| {
            let parameters = this.parameters(function, list, signature);
            this.emit_lengths(list.node, &mut statements);
            for statement in &block.statements {
                this.statement(statement, &mut statements);
            }
            parameters
        });

        self.report_lost_frame_pointer(first_local, first_expr);
        self.report_jumps_into_expressions();
        Some(Function {
            symbol,
            result,
            variadic: list.variadic,
            parameters,
            statements,
            addressed_labels: self.take_addressed_labels(),
            name: name.node,
            end: block.end,
        })
    }

    /// The symbol that checking the header has made for this function.
    fn symbol_of_header(&self, function: &surface::Function) -> Option<Arc<Symbol>> {
        let header = crate::declared(self.db, self.item);
        let name = function.head.declarator.name.as_ref()?;

        let mention = header
            .mentions
            .iter()
            .find(|mention| mention.node == name.node)?;
        Some(header[mention.symbol].clone())
    }

    fn parameters(
        &mut self,
        function: &surface::Function,
        list: &ParameterList,
        signature: &Signature,
    ) -> Vec<Arrival> {
        if self.is_old_style(list) {
            return self.old_style_parameters(function, list, signature);
        }

        let mut parameters = Vec::new();
        for parameter in list.declared() {
            if let Some(local) = self.parameter(parameter) {
                parameters.push((local, self.body[local].ty.clone()));
            }
        }
        parameters
    }

    /// `None` for a typedef of `void`, which stands for no parameters.
    fn parameter(&mut self, parameter: &surface::Parameter) -> Option<LocalId> {
        let declared = self.parameter_type(parameter);
        if let Some(name) = &parameter.ty.declarator.name {
            return Some(self.declare_parameter(name, declared));
        }

        let node = parameter.ty.node;
        if self.is_sysy() && !declared.ty.is_error() {
            self.report(Code::BadDeclaration, node, "this parameter has no name");
        }
        if declared.ty.is_void() {
            return None;
        }
        Some(self.new_local("".into(), declared.ty, node))
    }

    fn declare_parameter(&mut self, name: &Ident, declared: ParameterType) -> LocalId {
        let mut ty = declared.ty;
        if !ty.is_complete() {
            let message = format!(
                "`{}` has the type `{ty}`, which is not defined yet",
                name.name
            );
            ty = self.bad_type(Code::IncompleteType, name.node, message);
        }

        let id = self.new_local(name.name.clone(), ty.clone(), name.node);
        let kind = SymbolKind::Local {
            id,
            is_parameter: true,
            is_register: declared.is_register,
        };
        let symbol = Symbol {
            may_be_unused: declared.attributes.may_be_unused,
            ..self.new_symbol(name, kind, ty)
        };
        self.define(name, symbol);
        id
    }

    /// `f(a, b) int a; char *b; { ... }`
    fn old_style_parameters(
        &mut self,
        function: &surface::Function,
        list: &ParameterList,
        signature: &Signature,
    ) -> Vec<Arrival> {
        let names: Vec<_> = list
            .parameters
            .iter()
            .filter_map(|parameter| parameter.ty.declarator.name.as_ref())
            .collect();
        self.old_style_declarations(&function.parameter_declarations, &names);

        let mut parameters = Vec::new();
        for (position, name) in names.into_iter().enumerate() {
            let local = self.old_style_parameter(name);

            // Callers promote the argument, unless an earlier prototype gives its type.
            let arrives_as = match signature.parameters.get(position) {
                Some(parameter) => self.completed(&parameter.ty),
                None => self.argument_promotion(&self.body[local].ty),
            };
            parameters.push((local, arrives_as));
        }
        parameters
    }

    /// The declarations between the list of `names` and the block.
    fn old_style_declarations(&mut self, declarations: &[Declaration], names: &[&Ident]) {
        let listed: FxHashSet<_> = names.iter().map(|name| &name.name).collect();

        for declaration in declarations {
            let specified = self.specifiers(&declaration.specifiers, declaration.specifiers.node);
            for syntax in &declaration.declarators {
                let declarator = &syntax.declarator;
                let (ty, _) = self.declared_type(&specified, declarator, &syntax.attributes);
                let Some(name) = &declarator.name else {
                    continue;
                };

                if !listed.contains(&name.name) {
                    let message = format!("`{}` is not among the parameters", name.name);
                    self.report(Code::BadDeclaration, name.node, message);
                }
                self.declare_parameter(name, plain_parameter(self.adjusted(ty, declarator)));
            }
        }
    }

    /// The variable for a name in the list. It is an `int` if no declaration gave it a type.
    fn old_style_parameter(&mut self, name: &Ident) -> LocalId {
        if let Some(symbol) = self.in_this_scope(Namespace::Ordinary, &name.name)
            && let SymbolKind::Local { id, .. } = self.symbol(symbol).kind
        {
            self.mention(name.node, symbol, Role::Declaration);
            return id;
        }

        self.declare_parameter(name, plain_parameter(self.types.int()))
    }
}

fn plain_parameter(ty: Ty) -> ParameterType {
    ParameterType {
        ty,
        attributes: Attributes::default(),
        is_register: false,
    }
}
