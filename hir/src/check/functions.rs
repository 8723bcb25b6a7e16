//! Function definitions: the header for the file scope, and the parameters and block for the body.

use glassc_syntax::SyntaxKind;
use rustc_hash::FxHashSet;

use super::Checker;
use super::declarations::Declared;
use super::statements::Flow;
use crate::file_scope::Definition;
use crate::surface::{self, Derivation, Ident, ParameterList};
use crate::typed::{Function, LocalId, Stmt, StmtKind};
use crate::{Code, NodeId, Role, Signature, Symbol, SymbolKind, Ty, declared};

impl Checker<'_> {
    pub(super) fn function_header(&mut self, function: &surface::Function) {
        let head = &function.head;
        let (Some(name), Some((last, steps))) =
            (&head.declarator.name, head.declarator.steps.split_last())
        else {
            return;
        };
        let specified = self.specifiers(&function.specifiers, name.node, false);
        if specified.storage == Some(SyntaxKind::TypedefKw) {
            self.report(
                Code::BadDeclaration,
                specified.node,
                "a function's definition cannot be a `typedef`",
            );
        }
        let attributes = self.attributes(&head.attributes, specified.attributes);
        let attributes = self.inner_attributes(&head.declarator, attributes);
        let mut result = self.derive(specified.ty.clone(), steps, head.declarator.node);
        if result.is_array()
            || result.signature().is_some()
            || !(result.is_complete() || result.is_void())
        {
            result = self.bad_type(
                Code::BadDeclaration,
                name.node,
                format!("a function cannot return `{result}`"),
            );
        }
        // The body declares the parameters again, as variables, and reports what is wrong with them.
        let (findings, mentions) = (
            self.body.facts.findings.len(),
            self.body.facts.mentions.len(),
        );
        let ty = self.derive(result, std::slice::from_ref(last), head.declarator.node);
        self.body.facts.findings.truncate(findings);
        self.body.facts.mentions.truncate(mentions);

        let is_sysy_main =
            |it: &Signature| it.parameters.is_empty() && it.result.matches(&self.types.int());
        if name.name == "main" && !ty.signature().is_some_and(is_sysy_main) {
            self.not_sysy(name.node, "a `main` other than `int main()`");
        }
        self.declare_linked(
            &Declared {
                name,
                ty,
                specified: &specified,
                attributes,
                syntax: head,
            },
            Role::Definition,
        );
        let definition = Definition {
            place: self.place(name.node),
            is_tentative: false,
            object: None,
        };
        if let Some(file) = &mut self.file {
            file.definitions
                .entry(name.name.clone())
                .or_insert(definition);
        }
    }

    pub(super) fn function_body(&mut self, function: &surface::Function) {
        let (header, declarator) = (declared(self.db, self.item), &function.head.declarator);
        let own = header.mentions.iter().find(|mention| {
            declarator
                .name
                .as_ref()
                .is_some_and(|name| name.node == mention.node)
        });
        let (Some(own), Some(Derivation::Function(list)), Some(block)) =
            (own, declarator.steps.last(), &function.block)
        else {
            self.body.is_flawed = true;
            return;
        };
        let symbol = header[own.symbol].clone();
        let Some(signature) = symbol.ty.signature() else {
            return;
        };
        let result = self.completed(&signature.result).unqualified();
        self.body.is_flawed |= result.is_error();
        self.flow = Flow::new(result.clone());
        self.flow.is_variadic = list.variadic;
        self.flow.name = Some(own.node);
        let mut statements = Vec::new();
        // The parameters and the outermost block are one scope.
        let parameters = self.scoped(NodeId::default(), |this| {
            let parameters = match list.parameters.first() {
                Some(first) if first.is_bare_name() && !this.is_sysy() => {
                    this.old_style_parameters(function, list, signature)
                }
                _ => list
                    .declared()
                    .iter()
                    .filter_map(|parameter| this.parameter(parameter))
                    .collect(),
            };
            statements.extend(this.pending.drain(..).map(|store| Stmt {
                kind: StmtKind::Expr(store),
                node: list.node,
            }));
            block
                .statements
                .iter()
                .for_each(|statement| this.statement(statement, &mut statements));
            parameters
        });
        self.report_missing_labels();
        self.report_jumps_into_expressions();
        let (variadic, name, end) = (list.variadic, own.node, block.end);
        let addressed_labels = std::mem::take(&mut self.flow.addressed);
        self.body.function = Some(Function {
            symbol,
            result,
            variadic,
            parameters,
            statements,
            addressed_labels,
            name,
            end,
        });
    }

    fn parameter(&mut self, parameter: &surface::Parameter) -> Option<(LocalId, Ty)> {
        let (ty, attributes, is_register) = self.parameter_type(parameter);
        let Some(name) = &parameter.ty.declarator.name else {
            if self.is_sysy() && !ty.is_error() {
                self.report(
                    Code::BadDeclaration,
                    parameter.ty.node,
                    "this parameter has no name",
                );
            }
            return (!ty.is_void())
                .then(|| (self.new_local("".into(), ty.clone(), parameter.ty.node), ty));
        };
        let local = self.declare_parameter(name, ty, is_register, attributes.may_be_unused);
        Some((local, self.body[local].ty.clone()))
    }

    fn declare_parameter(
        &mut self,
        name: &Ident,
        mut ty: Ty,
        is_register: bool,
        may_be_unused: bool,
    ) -> LocalId {
        if !ty.is_complete() {
            ty = self.bad_type(
                Code::IncompleteType,
                name.node,
                format!(
                    "`{}` has the type `{ty}`, which is not defined yet",
                    name.name
                ),
            );
        }
        let id = self.new_local(name.name.clone(), ty.clone(), name.node);
        let kind = SymbolKind::Local {
            id,
            is_parameter: true,
            is_register,
        };
        self.define(
            name,
            Symbol {
                may_be_unused,
                ..self.new_symbol(name, kind, ty)
            },
        );
        id
    }

    /// `f(a, b) int a; char *b; { ... }`
    fn old_style_parameters(
        &mut self,
        function: &surface::Function,
        list: &ParameterList,
        signature: &Signature,
    ) -> Vec<(LocalId, Ty)> {
        let names: Vec<_> = list
            .parameters
            .iter()
            .filter_map(|parameter| parameter.ty.declarator.name.as_ref())
            .collect();
        let listed: FxHashSet<_> = names.iter().map(|name| &name.name).collect();
        for declaration in &function.parameter_declarations {
            let specified =
                self.specifiers(&declaration.specifiers, declaration.specifiers.node, false);
            for it in &declaration.declarators {
                let (ty, _) = self.declared_type(&specified, &it.declarator, &it.attributes);
                let Some(name) = &it.declarator.name else {
                    continue;
                };
                if !listed.contains(&name.name) {
                    self.report(
                        Code::BadDeclaration,
                        name.node,
                        format!("`{}` is not among the parameters", name.name),
                    );
                }
                self.declare_parameter(name, self.adjusted(ty, &it.declarator), false, false);
            }
        }
        let arrive = |(position, name): (usize, &&Ident)| {
            let declared = self.in_this_scope(crate::symbol::Namespace::Ordinary, &name.name);
            let local = match declared.map(|id| (id, self.symbol(id).kind.clone())) {
                Some((symbol, SymbolKind::Local { id, .. })) => {
                    self.mention(name.node, symbol, Role::Declaration);
                    id
                }
                _ => self.declare_parameter(name, self.types.int(), false, false),
            };
            let promised = signature
                .parameters
                .get(position)
                .map(|parameter| self.completed(&parameter.ty));
            (
                local,
                promised.unwrap_or_else(|| self.argument_promotion(&self.body[local].ty)),
            )
        };
        names.iter().enumerate().map(arrive).collect()
    }
}
