//! Lowers a declarator to a list of steps, which build the declared type from the specifiers' type.
//!
//! ```c
//! int *(*table)[2][3];   // int → pointer → array of 3 → array of 2 → pointer
//! ```
//!
//! Each pair of grouping parentheses starts a new *level*. A level applies its pointers from the
//! left, then its suffixes from the right, and then the level inside it.

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{SyntaxKind, SyntaxNode};

use super::Lowerer;
use super::declarations::specifier_keywords;
use crate::surface::{
    Declarator, Derivation, Ident, InnerAttribute, Parameter, ParameterList, TypeName,
};

/// What the levels so far have given.
#[derive(Default)]
struct Parts {
    name: Option<Ident>,
    steps: Vec<Derivation>,
    attributes: Vec<InnerAttribute>,
}

impl Lowerer {
    pub(super) fn declarator(&mut self, outermost: Option<ast::Declarator>) -> Declarator {
        let Some(outermost) = outermost else {
            return Declarator {
                node: self.last_node(),
                ..Declarator::default()
            };
        };
        let node = self.node(outermost.syntax());

        let mut parts = Parts::default();
        let mut next = Some(outermost.syntax().clone());
        while let Some(level) = next {
            next = self.level(&level, &mut parts);
        }

        Declarator {
            node,
            name: parts.name,
            steps: parts.steps.into(),
            attributes: parts.attributes.into(),
        }
    }

    /// Adds one level to `parts`, and returns the level inside it.
    fn level(&mut self, level: &SyntaxNode, parts: &mut Parts) -> Option<SyntaxNode> {
        let mut inner = None;
        let mut suffixes = Vec::new();

        for child in level.children() {
            if child.kind() == SyntaxKind::Pointer {
                let qualifiers = specifier_keywords(&child);
                parts.steps.push(Derivation::Pointer { qualifiers });
                self.inner_attributes(&child, parts);
            } else if child.kind() == SyntaxKind::Name {
                parts.name = Some(self.ident(&child));
            } else if child.kind() == SyntaxKind::Declarator {
                inner = Some(child);
            } else if let Some(array) = ast::ArraySuffix::cast(child.clone()) {
                suffixes.push(self.array_suffix(&array));
            } else if let Some(list) = ast::ParamList::cast(child) {
                suffixes.push(Derivation::Function(self.parameters(&list)));
            }
        }

        parts.steps.extend(suffixes.into_iter().rev());
        self.inner_attributes(level, parts);
        inner
    }

    /// Adds the attributes among the children of `parent`. They stand after the steps so far.
    fn inner_attributes(&mut self, parent: &SyntaxNode, parts: &mut Parts) {
        let attributes = parent.children().filter_map(ast::Attribute::cast);
        for attribute in self.attributes(attributes) {
            parts.attributes.push(InnerAttribute {
                attribute,
                steps_before: parts.steps.len(),
            });
        }
    }

    fn array_suffix(&mut self, array: &ast::ArraySuffix) -> Derivation {
        let length = self.optional_expr(array.length());
        Derivation::Array {
            node: self.node(array.syntax()),
            length,
            is_star: ast::token_kinds(array.syntax()).any(|kind| kind == SyntaxKind::Star),
            qualifiers: specifier_keywords(array.syntax()),
        }
    }

    fn parameters(&mut self, list: &ast::ParamList) -> ParameterList {
        let node = self.node(list.syntax());
        let parameters = list
            .parameters()
            .map(|parameter| self.parameter(&parameter))
            .collect();

        ParameterList {
            node,
            parameters,
            variadic: ast::token_kinds(list.syntax()).any(|kind| kind == SyntaxKind::Ellipsis),
        }
    }

    fn parameter(&mut self, parameter: &ast::Param) -> Parameter {
        let ty = TypeName {
            node: self.node(parameter.syntax()),
            specifiers: self.specifiers(parameter.specifiers()),
            declarator: self.declarator(parameter.declarator()),
        };
        let attributes = self.attributes(parameter.attributes());
        Parameter { ty, attributes }
    }

    pub(super) fn type_name(&mut self, ty: Option<ast::TypeName>) -> TypeName {
        let Some(ty) = ty else {
            return TypeName::default();
        };

        TypeName {
            node: self.node(ty.syntax()),
            specifiers: self.specifiers(ty.specifiers()),
            declarator: self.declarator(ty.declarator()),
        }
    }
}
