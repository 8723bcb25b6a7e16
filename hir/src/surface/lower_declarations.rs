//! Lowers declarations, types and initialisers from the tree.

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{SyntaxKind, SyntaxNode};

use super::lower::Lowerer;
use super::*;

impl Lowerer {
    pub(super) fn declaration(&mut self, declaration: &ast::Declaration) -> Declaration {
        Declaration {
            specifiers: self.specifiers(declaration.specifiers()),
            declarators: declaration
                .declarators()
                .map(|it| self.init_declarator(&it))
                .collect(),
        }
    }

    pub(super) fn specifiers(&mut self, specifiers: Option<ast::Specifiers>) -> Specifiers {
        let Some(specifiers) = specifiers else {
            return Specifiers {
                node: self.last_node(),
                ..Specifiers::default()
            };
        };
        let node = self.node(specifiers.syntax());
        let mut keywords: SmallVec<_> = ast::token_kinds(specifiers.syntax())
            .filter(|kind| kind.is_specifier())
            .collect();
        let (mut types, mut attributes) = (Vec::new(), Vec::new());
        for child in specifiers.syntax().children() {
            if child.kind() == SyntaxKind::NamedType {
                types.push(TypeSpecifier::Named(self.ident(&child)));
            } else if let Some(record) = ast::RecordType::cast(child.clone()) {
                let fields = |this: &mut Self| {
                    Some(
                        record
                            .fields()?
                            .entries()
                            .map(|it| this.statement(&it))
                            .collect(),
                    )
                };
                types.push(TypeSpecifier::Record(self.tagged(
                    &child,
                    record.tag(),
                    record.attributes(),
                    fields,
                )));
            } else if let Some(it) = ast::EnumType::cast(child.clone()) {
                let enumerators = |this: &mut Self| {
                    Some(
                        it.list()?
                            .enumerators()
                            .filter_map(|it| this.enumerator(&it))
                            .collect(),
                    )
                };
                types.push(TypeSpecifier::Enum(self.tagged(
                    &child,
                    it.tag(),
                    it.attributes(),
                    enumerators,
                )));
            } else if let Some(it) = ast::TypeofType::cast(child.clone()) {
                keywords.extend(
                    ast::token_kinds(&child)
                        .take(1)
                        .filter(|&kind| kind == SyntaxKind::AtomicKw),
                );
                types.push(TypeSpecifier::Typeof(
                    self.operand(it.type_name(), it.expr()),
                ));
            } else if let Some(it) = ast::Alignas::cast(child.clone()) {
                let name = Ident {
                    name: "_Alignas".into(),
                    node: self.node(&child),
                };
                attributes.push(Attribute {
                    name,
                    argument: Some(self.operand(it.type_name(), it.expr())),
                });
            } else {
                attributes.extend(self.attributes(ast::Attribute::cast(child).into_iter()));
            }
        }
        Specifiers {
            node,
            keywords,
            types: types.into(),
            attributes: attributes.into(),
        }
    }

    fn tagged<T>(
        &mut self,
        syntax: &SyntaxNode,
        tag: Option<ast::Name>,
        attributes: impl Iterator<Item = ast::Attribute>,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Tagged<T> {
        let keyword = ast::token_kinds(syntax)
            .next()
            .unwrap_or(SyntaxKind::StructKw);
        Tagged {
            node: self.node(syntax),
            keyword,
            tag: self.name(tag),
            body: body(self),
            attributes: self.attributes(attributes),
        }
    }

    fn enumerator(&mut self, enumerator: &ast::Enumerator) -> Option<(Ident, Option<Expr>)> {
        Some((
            self.name(enumerator.name())?,
            enumerator.value().map(|value| self.expr(&value)),
        ))
    }

    fn attributes(&mut self, attributes: impl Iterator<Item = ast::Attribute>) -> Box<[Attribute]> {
        let lower = |attribute: ast::Attribute| {
            let Ident { name, node } = self.name(attribute.name())?;
            let argument = attribute
                .argument()
                .map(|argument| Operand::Expr(self.expr(&argument)));
            Some(Attribute {
                name: Ident {
                    name: name.trim_matches('_').into(),
                    node,
                },
                argument,
            })
        };
        attributes.filter_map(lower).collect()
    }

    pub(super) fn operand(
        &mut self,
        ty: Option<ast::TypeName>,
        expr: Option<ast::Expr>,
    ) -> Operand {
        if ty.is_some() {
            Operand::Type(self.type_name(ty))
        } else {
            Operand::Expr(self.expr_or_missing(expr))
        }
    }

    pub(super) fn type_name(&mut self, ty: Option<ast::TypeName>) -> TypeName {
        ty.map_or_else(TypeName::default, |ty| {
            self.typed(ty.syntax(), ty.specifiers(), ty.declarator())
        })
    }

    fn typed(
        &mut self,
        syntax: &SyntaxNode,
        specifiers: Option<ast::Specifiers>,
        declarator: Option<ast::Declarator>,
    ) -> TypeName {
        TypeName {
            node: self.node(syntax),
            specifiers: self.specifiers(specifiers),
            declarator: self.declarator(declarator),
        }
    }

    pub(super) fn init_declarator(&mut self, it: &ast::InitDeclarator) -> InitDeclarator {
        InitDeclarator {
            declarator: self.declarator(it.declarator()),
            bit_width: it
                .width()
                .map(|width| Box::new(self.expr_or_missing(width.expr()))),
            asm_label: it
                .asm()
                .and_then(|asm| asm.label())
                .map(|label| Box::new(self.expr(&ast::Expr::StringLiteral(label)))),
            attributes: self.attributes(it.attributes()),
            initializer: self.initializer(it.value(), it.list()),
        }
    }

    fn declarator(&mut self, outermost: Option<ast::Declarator>) -> Declarator {
        let node = outermost
            .as_ref()
            .map_or(self.last_node(), |it| self.node(it.syntax()));
        let (mut name, mut steps, mut next) =
            (None, Vec::new(), outermost.map(|it| it.syntax().clone()));
        let mut attributes = Vec::new();
        // Each level applies its pointers from the left, then its suffixes from the right, then the level inside it.
        while let Some(level) = next.take() {
            let mut suffixes = Vec::new();
            for child in level.children() {
                let qualifiers = || {
                    ast::token_kinds(&child)
                        .filter(|kind| kind.is_specifier())
                        .collect()
                };
                match child.kind() {
                    SyntaxKind::Pointer => {
                        steps.push(Derivation::Pointer {
                            qualifiers: qualifiers(),
                        });
                        attributes.extend(self.inner_attributes(&child, steps.len()));
                    }
                    SyntaxKind::Name => name = Some(self.ident(&child)),
                    SyntaxKind::Declarator => next = Some(child),
                    SyntaxKind::ArraySuffix => {
                        let length = ast::ArraySuffix::cast(child.clone())
                            .and_then(|it| it.length())
                            .map(|it| self.expr(&it));
                        suffixes.push(Derivation::Array {
                            node: self.node(&child),
                            length,
                            is_star: ast::token_kinds(&child).any(|kind| kind == SyntaxKind::Star),
                            qualifiers: qualifiers(),
                        });
                    }
                    _ => suffixes.extend(
                        ast::ParamList::cast(child)
                            .map(|it| Derivation::Function(self.parameters(&it))),
                    ),
                }
            }
            steps.extend(suffixes.into_iter().rev());
            attributes.extend(self.inner_attributes(&level, steps.len()));
        }
        Declarator {
            node,
            name,
            steps: steps.into(),
            attributes: attributes.into(),
        }
    }

    fn inner_attributes(
        &mut self,
        parent: &SyntaxNode,
        steps_before: usize,
    ) -> impl Iterator<Item = InnerAttribute> + use<> {
        let attributes = self.attributes(parent.children().filter_map(ast::Attribute::cast));
        attributes.into_iter().map(move |attribute| InnerAttribute {
            attribute,
            steps_before,
        })
    }

    fn parameters(&mut self, list: &ast::ParamList) -> ParameterList {
        let node = self.node(list.syntax());
        let lower = |it: ast::Param| Parameter {
            ty: self.typed(it.syntax(), it.specifiers(), it.declarator()),
            attributes: self.attributes(it.attributes()),
        };
        let variadic = ast::token_kinds(list.syntax()).any(|kind| kind == SyntaxKind::Ellipsis);
        ParameterList {
            node,
            parameters: list.parameters().map(lower).collect(),
            variadic,
        }
    }

    pub(super) fn initializer(
        &mut self,
        value: Option<ast::Expr>,
        list: Option<ast::InitList>,
    ) -> Option<Initializer> {
        let Some(list) = list else {
            return value.map(|value| Initializer::Expr(self.expr(&value)));
        };
        let node = self.node(list.syntax());
        let entries = list.syntax().children().filter_map(|child| {
            match ast::InitEntry::cast(child.clone()) {
                Some(it) => Some(InitEntry {
                    designators: self.designators(it.designators()),
                    value: self.initializer(it.value(), it.list())?,
                }),
                None => {
                    let value = self
                        .initializer(ast::Expr::cast(child.clone()), ast::InitList::cast(child))?;
                    Some(InitEntry {
                        designators: Box::default(),
                        value,
                    })
                }
            }
        });
        Some(Initializer::List(node, entries.collect()))
    }

    pub(super) fn designators(
        &mut self,
        designators: impl Iterator<Item = ast::Designator>,
    ) -> Box<[Designator]> {
        let lower = |designator| match designator {
            ast::Designator::FieldDesignator(it) => self.name(it.name()).map(Designator::Field),
            ast::Designator::IndexDesignator(it) => {
                Some(Designator::Index(self.bounds(it.bounds())))
            }
        };
        designators.filter_map(lower).collect()
    }
}
