//! Statements.

use std::collections::BTreeMap;

use glassc_syntax::Name;
use rustc_hash::FxHashMap;

use super::Checker;
use super::conversions::Use;
use super::statement_expressions::Nesting;
use crate::surface::{self, Bounds, Ident, Label};
use crate::typed::{ExprId, ExprKind, LabelId, Stmt, StmtKind, Switch};
use crate::{Code, NodeId, Role, Symbol, SymbolId, SymbolKind, Ty, Value};

/// What jumps need to know of the function and of the statements around them.
pub(super) struct Flow {
    result: Ty,
    pub(super) name: Option<NodeId>,
    pub(super) is_variadic: bool,
    loops: u32,
    switches: Vec<OpenSwitch>,
    /// Each named label, and its first `goto` for as long as it has no definition.
    labels: FxHashMap<Name, (SymbolId, LabelId, Option<NodeId>)>,
    label_count: u32,
    pub(super) addressed: Vec<LabelId>,
    addresses: FxHashMap<LabelId, usize>,
    pub(super) nesting: Nesting,
}

struct OpenSwitch {
    ty: Ty,
    /// The statement expression that holds it.
    inside: Option<usize>,
    /// From the first value of a range to its last, its label and its text.
    cases: BTreeMap<i128, (i128, LabelId, NodeId)>,
    default: Option<(LabelId, NodeId)>,
}

impl Flow {
    pub(super) fn new(result: Ty) -> Self {
        Self {
            result,
            name: None,
            is_variadic: false,
            loops: 0,
            switches: Vec::new(),
            labels: FxHashMap::default(),
            label_count: 0,
            addressed: Vec::new(),
            addresses: FxHashMap::default(),
            nesting: Nesting::default(),
        }
    }

    fn new_label(&mut self) -> LabelId {
        self.label_count += 1;
        LabelId(self.label_count - 1)
    }
}

impl Checker<'_> {
    pub(super) fn statement(&mut self, statement: &surface::Stmt, out: &mut Vec<Stmt>) {
        use surface::StmtKind as Written;
        let node = statement.node;
        let kind = match &statement.kind {
            Written::Empty => return,
            Written::Declaration(declaration) => return self.declaration(declaration, node, out),
            Written::StaticAssert(parts) => {
                return self.static_assertion(&parts.0, parts.1.as_ref());
            }
            Written::Asm => StmtKind::Expr(self.reject(
                Code::Unsupported,
                node,
                "inline assembly is not supported",
            )),
            Written::Block(block) => {
                StmtKind::Block(self.scoped(node, |this| this.statements(&block.statements)))
            }
            Written::Expr(expr) => StmtKind::Expr(self.effect(expr)),
            Written::If(arms, otherwise) => self.scoped(node, |this| {
                this.selection(arms, otherwise.as_deref(), node)
            }),
            Written::Loop(written) => self.scoped(node, |this| this.repetition(written, node)),
            Written::Switch(parts) => self.scoped(node, |this| this.switch(&parts.0, &parts.1)),
            Written::Labeled(labels, statement) => {
                out.extend(labels.iter().filter_map(|label| self.label(label)));
                return self.statement(statement, out);
            }
            Written::Goto(name) => {
                let label = self.named_label(name, Role::Read);
                self.flow
                    .nesting
                    .add_jump(self.flow.nesting.current, label, node);
                StmtKind::Goto(label)
            }
            Written::ComputedGoto(address) => {
                let (address, ty) = (self.value(address), self.types.pointer(&self.types.void));
                StmtKind::ComputedGoto(match self.ty(address) {
                    given if given.pointee().is_some() || given.is_error() => {
                        self.convert(address, &ty)
                    }
                    given => self.reject(
                        Code::TypeMismatch,
                        self.node(address),
                        format!("`goto *` needs the address of a label, not `{given}`"),
                    ),
                })
            }
            Written::Break if self.flow.loops > 0 || !self.flow.switches.is_empty() => {
                StmtKind::Break
            }
            Written::Break => {
                let home = if self.is_sysy() {
                    "a loop"
                } else {
                    "a loop or a `switch`"
                };
                StmtKind::Expr(self.reject(
                    Code::StrayJump,
                    node,
                    format!("`break` must be inside {home}"),
                ))
            }
            Written::Continue if self.flow.loops > 0 => StmtKind::Continue,
            Written::Continue => StmtKind::Expr(self.reject(
                Code::StrayJump,
                node,
                "`continue` must be inside a loop",
            )),
            Written::Return(value) => self.return_statement(value.as_ref(), node),
        };
        out.push(Stmt { kind, node });
    }

    pub(super) fn statements(&mut self, statements: &[surface::Stmt]) -> Vec<Stmt> {
        let mut out = Vec::with_capacity(statements.len());
        statements
            .iter()
            .for_each(|statement| self.statement(statement, &mut out));
        out
    }

    /// The one statement that an `if`, a loop or a `switch` governs. It is a block even without braces.
    fn governed(&mut self, statement: &surface::Stmt) -> Stmt {
        let mut out = self.scoped(statement.node, |this| {
            this.statements(std::slice::from_ref(statement))
        });
        let is_single = out.len() == 1;
        out.pop_if(|_| is_single).unwrap_or(Stmt {
            kind: StmtKind::Block(out),
            node: statement.node,
        })
    }

    /// An `if` with its chain of `else if`s, each of which is a block inside the one before it.
    fn selection(
        &mut self,
        written: &[(surface::Expr, surface::Stmt)],
        otherwise: Option<&surface::Stmt>,
        node: NodeId,
    ) -> StmtKind {
        let mut arms = Vec::with_capacity(written.len());
        for (condition, body) in written {
            self.open_scope(node);
            arms.push((self.condition(condition), self.governed(body)));
        }

        StmtKind::If(arms, otherwise.map(|body| Box::new(self.governed(body))))
    }

    fn repetition(&mut self, written: &surface::Loop, node: NodeId) -> StmtKind {
        let first_symbol = self.body.facts.symbols.len();
        let mut statements = self.statements(written.init.as_slice());
        let declares = written
            .init
            .as_ref()
            .is_some_and(|init| matches!(init.kind, surface::StmtKind::Declaration(_)));
        let is_misplaced = |symbol: &&std::sync::Arc<Symbol>| {
            let is_variable = matches!(symbol.kind, SymbolKind::Local { .. });
            declares && symbol.scope == Some(node) && !is_variable
        };
        if let Some(place) = self.body.facts.symbols[first_symbol..]
            .iter()
            .find(is_misplaced)
            .and_then(|it| it.place)
        {
            let node = written.init.as_ref().map_or(place.node, |init| init.node);
            self.report(
                Code::BadDeclaration,
                node,
                "a `for` may declare only plain local variables",
            );
        }

        // The parts are checked in the order of the text, since each sees what those before it declare.
        let early_body = (!written.tests_first).then(|| self.loop_body(&written.body));
        let condition = written
            .condition
            .as_ref()
            .map(|condition| self.condition(condition));
        let step = written.step.as_ref().map(|step| self.effect(step));
        let body = early_body.unwrap_or_else(|| self.loop_body(&written.body));

        let kind = StmtKind::Loop {
            condition,
            step,
            body,
            tests_first: written.tests_first,
        };
        if statements.is_empty() {
            return kind;
        }
        statements.push(Stmt { kind, node });
        StmtKind::Block(statements)
    }

    fn loop_body(&mut self, body: &surface::Stmt) -> Box<Stmt> {
        self.flow.loops += 1;
        let body = self.governed(body);
        self.flow.loops -= 1;
        Box::new(body)
    }

    fn return_statement(&mut self, value: Option<&surface::Expr>, node: NodeId) -> StmtKind {
        let (result, name) = (self.flow.result.clone(), self.item.name(self.db));
        let header = self.flow.name.map(|name| self.place(name));
        match value {
            Some(value) if !result.is_void() => {
                let value = self.value(value);
                return StmtKind::Return(Some(self.coerce(value, &result, Use::Return)));
            }
            Some(value) => {
                let effect = self.effect(value);
                if self.body[effect].ty.is_void() {
                    self.not_sysy(value.node, "returning a `void` call");
                } else if !self.is_broken(effect) {
                    let message = format!("`{name}` is `void`, so its `return` takes no value");
                    self.strict(Code::BadReturn, value.node, message)
                        .see(header, format!("`{name}` is defined here"));
                }
                return StmtKind::Block(
                    [StmtKind::Expr(effect), StmtKind::Return(None)]
                        .map(|kind| Stmt { kind, node })
                        .into(),
                );
            }
            None if result.is_void() || result.is_error() => {}
            None => {
                let message =
                    format!("`{name}` returns `{result}`, so this `return` needs a value");
                self.strict(Code::BadReturn, node, message)
                    .see(header, format!("`{name}` is defined here"));
            }
        }
        StmtKind::Return(None)
    }

    fn switch(&mut self, value: &surface::Expr, body: &surface::Stmt) -> StmtKind {
        let value = self.value(value);
        let value = match self.ty(value) {
            ty if ty.is_wide_integer() => self.reject(
                Code::Unsupported,
                self.node(value),
                format!("a `switch` on `{ty}` is not supported"),
            ),
            ty if ty.is_integer() || ty.is_error() => self.promoted(value),
            ty => self.reject(
                Code::BadOperand,
                self.node(value),
                format!("a `switch` needs an integer, not `{ty}`"),
            ),
        };
        self.flow.switches.push(OpenSwitch {
            ty: self.ty(value),
            inside: self.flow.nesting.current,
            cases: BTreeMap::new(),
            default: None,
        });
        let body = self.governed(body);
        let (cases, default) = self
            .flow
            .switches
            .pop()
            .map(|open| (open.cases, open.default))
            .unwrap_or_default();
        let cases = cases
            .into_iter()
            .map(|(first, (last, label, _))| (first, last, label))
            .collect();
        StmtKind::Switch(Box::new(Switch {
            value,
            cases,
            default: default.map(|(label, _)| label),
            body,
        }))
    }

    fn label(&mut self, label: &Label) -> Option<Stmt> {
        let (node, bounds) = match label {
            Label::Named(name) => {
                return Some(Stmt {
                    kind: StmtKind::Label(self.named_label(name, Role::Definition)),
                    node: name.node,
                });
            }
            Label::Case(node, bounds) => {
                (*node, Some(self.bounds(bounds, "the value of a `case`")?))
            }
            Label::Default(node) => (*node, None),
        };
        let label = self.flow.new_label();
        let Some(open) = self.flow.switches.last_mut() else {
            self.report(
                Code::StrayJump,
                node,
                "this label must be inside a `switch`",
            );
            return None;
        };
        self.flow.nesting.add_label(label);
        self.flow.nesting.add_jump(open.inside, label, node);

        let earlier = match bounds.map(|bounds| {
            <[i128; 2]>::from(bounds).map(|it| Value::wrapped(it, &open.ty).as_int().unwrap_or(it))
        }) {
            None => open
                .default
                .replace((label, node))
                .map(|(_, earlier)| earlier),
            Some([first, last]) if first > last => None,
            Some([first, last]) => match open
                .cases
                .range(..=last)
                .next_back()
                .filter(|(_, case)| case.0 >= first)
            {
                Some((_, case)) => Some(case.2),
                None => open
                    .cases
                    .insert(first, (last, label, node))
                    .map(|case| case.2),
            },
        };
        if let Some(earlier) = earlier.map(|earlier| self.place(earlier)) {
            self.report(
                Code::DuplicateCase,
                node,
                "this `switch` already has this label",
            )
            .see(Some(earlier), "the earlier one is here");
        }
        Some(Stmt {
            kind: StmtKind::Label(label),
            node,
        })
    }

    pub(super) fn bounds(&mut self, bounds: &Bounds, what: &str) -> Option<(i128, i128)> {
        let first = self.constant_integer(&bounds.first, what)?;
        Some((
            first,
            bounds
                .last
                .as_ref()
                .map_or(Some(first), |last| self.constant_integer(last, what))?,
        ))
    }

    fn named_label(&mut self, name: &Ident, role: Role) -> LabelId {
        let (symbol, label, mut awaited) = self
            .flow
            .labels
            .get(&name.name)
            .copied()
            .unwrap_or_else(|| {
                let label = self.flow.new_label();
                let symbol =
                    self.new_symbol(name, SymbolKind::Label(label), self.types.void.clone());
                (
                    self.add_symbol(Symbol {
                        scope: Some(NodeId::default()),
                        ..symbol
                    }),
                    label,
                    Some(name.node),
                )
            });
        if role == Role::Definition {
            self.flow.nesting.add_label(label);
            if awaited.take().is_some() {
                self.symbol_mut(symbol).place = Some(self.place(name.node));
            } else {
                self.report_redefinition(name, symbol);
            }
        }
        self.flow
            .labels
            .insert(name.name.clone(), (symbol, label, awaited));
        self.mention(name.node, symbol, role);
        label
    }

    /// `&&label`. A small number serves as well as an address, and needs nothing of the back end.
    pub(super) fn label_address(&mut self, name: &Ident, node: NodeId) -> ExprId {
        if self.is_sysy() {
            return self.reject(Code::Syntax, node, "expected an expression before `&&`");
        } else if self.file.is_some() {
            return self.reject(
                Code::NotConstant,
                node,
                "the address of a label must be inside its function",
            );
        }
        let label = self.named_label(name, Role::Read);
        let Flow {
            addressed,
            addresses,
            ..
        } = &mut self.flow;
        let number = *addresses.entry(label).or_insert_with(|| {
            addressed.push(label);
            addressed.len()
        });
        self.add_folded(
            ExprKind::Constant,
            self.types.pointer(&self.types.void),
            node,
            Some(Value::Int(number as i128)),
        )
    }

    pub(super) fn report_missing_labels(&mut self) {
        let mut missing: Vec<_> = self
            .flow
            .labels
            .iter()
            .filter_map(|(name, label)| Some((label.2?, name.clone())))
            .collect();
        missing.sort_unstable();
        for (node, name) in missing {
            self.report(
                Code::Undeclared,
                node,
                format!("this function has no label `{name}`"),
            );
        }
    }

    fn static_assertion(&mut self, condition: &surface::Expr, message: Option<&surface::Expr>) {
        if self.constant_integer(condition, "the condition of a static assertion") == Some(0) {
            let text = match message.map(|message| &message.kind) {
                Some(surface::ExprKind::String(parts)) => format!(": {}", parts.join(" ")),
                _ => String::new(),
            };
            self.report(
                Code::StaticAssert,
                condition.node,
                format!("this static assertion fails{text}"),
            );
        }
    }
}
