//! Replaces a variable that never changes by its initialiser, where that cannot change what the program does.
//!
//! ```c
//! int x = p + 1;    →    return (p + 1) * 2;
//! return x * 2;
//! ```

use glassc_hir::{Item, Role, Symbol, SymbolKind};
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{Edit, FileRange, SyntaxNode, SyntaxToken, TreeOffset, TreeRange, ast};
use std::string::String;

use super::configurations::Configurations;
use super::effects::{self, has_effects, has_operator, is_effect, is_expr, is_place};
use super::{Change, edit, layout, types};
use crate::ide::symbols::{Occurrence, is_same};
use crate::ide::{File, spacing};

/// The check of each use looks at the whole function.
const MAX_USES: usize = 200;

struct Inlining<'db> {
    file: File<'db>,
    item: Item<'db>,
    symbol: &'db Symbol,
    declarator: SyntaxNode,
    declaration: SyntaxNode,
    value: SyntaxNode,
    uses: Vec<SyntaxNode>,
    /// Whether the value has the variable's type, or needs a cast.
    is_exact: bool,
}

/// A name in the function.
struct Named<'db> {
    node: SyntaxNode,
    symbol: &'db Symbol,
}

pub(super) fn variable(file: File, offset: u32) -> Option<Change> {
    let inlining = Inlining::at(file, offset)?;
    if !inlining.keeps_types() || !inlining.keeps_values() {
        return None;
    }

    let mut edits = vec![layout::remove_declarator(file, &inlining.declarator)?];
    for place in &inlining.uses {
        edits.push(inlining.replacement(place)?);
    }

    let title = format!("Inline `{}`", inlining.symbol.name);
    inlining
        .holds_in_every_configuration(&edits)
        .then_some((title, edits))
}

impl<'db> Inlining<'db> {
    fn at(file: File<'db>, offset: u32) -> Option<Self> {
        let Occurrence { symbol, item, .. } = file.occurrence_at(offset)?;
        let is_variable =
            matches!(symbol.kind, SymbolKind::Local { is_parameter, .. } if !is_parameter);
        let is_plain = symbol.ty.is_scalar() && !symbol.ty.is_volatile();
        if !is_variable || !is_plain || item.has_syntax_errors(file.db) {
            return None;
        }

        let occurrences = file.occurrences_of(symbol).into_iter();
        let (definitions, uses): (Vec<_>, Vec<_>) = occurrences.partition(Occurrence::declares);
        let mut around = file.node_of(definitions.first()?)?.ancestors();
        let declarator = around.find(|node| node.kind() == InitDeclarator)?;
        let value = declarator.children().find(is_expr)?;

        let read = |found: &Occurrence| {
            let node = file.node_of(found).filter(|_| found.role == Role::Read)?;
            (!is_place(&node) && file.plain_range(&node).is_some()).then_some(node)
        };
        let uses: Vec<_> = uses.iter().map(read).collect::<Option<_>>()?;

        (1..=MAX_USES).contains(&uses.len()).then_some(Self {
            file,
            item,
            symbol,
            declaration: declarator.parent()?,
            declarator,
            is_exact: file.expr_of(&value)?.1.ty.matches_unqualified(&symbol.ty),
            value,
            uses,
        })
    }

    /// Whether the value is to each use what the variable was.
    fn keeps_types(&self) -> bool {
        let Self { file, symbol, .. } = *self;
        let has = |kinds: &[_]| {
            let mut nodes = self.declarator.descendants();
            nodes.any(|node| kinds.contains(&node.kind()))
        };

        // Each copy of these would be another object or type.
        let makes_its_own = has(&[CompoundLiteral, FieldList, EnumeratorList])
            || (has(&[StringLiteral]) && self.uses.len() > 1);
        let mut parts = self.declaration.descendants();
        let has_attribute = parts.any(|node| matches!(node.kind(), Attribute | Asm));

        // As a constant, a null pointer gives `?:` the type of the other arm.
        let is_void_pointer = symbol.ty.pointee().is_some_and(|pointee| pointee.is_void());
        let suits = |place: &SyntaxNode| {
            let parent = effects::with_parentheses(place).parent();
            let is_arm = parent.is_some_and(|parent| parent.kind() == ConditionalExpr);
            let can_cast = || !file.is_sysy() && types::can_be_written(file, &symbol.ty, place);
            !types::is_inspected(place)
                && !(is_void_pointer && is_arm)
                && (self.is_exact || can_cast())
        };

        !makes_its_own
            && !has_attribute
            && !(self.is_exact && types::may_be_a_bit_field(file, &self.value, &symbol.ty))
            && self.uses.iter().all(suits)
    }

    /// Whether the value would give and do the same at each use as where it stands.
    fn keeps_values(&self) -> bool {
        let declaration = self.declaration.text_range();
        let mut places = self.uses.iter().map(SyntaxNode::text_range);
        if places.any(|place| declaration.contains_range(place)) {
            return false;
        }

        let names = self.names();
        if self.operands(&names).any(|operand| self.is_hidden(operand)) {
            return false;
        }

        match &self.uses[..] {
            _ if !has_effects(self.file, &self.value) => self.stays_the_same(&names),
            [only] => effects::evaluated_first_by(only).is_some_and(|statement| {
                self.declarator.next_sibling().is_none()
                    && statement.prev_sibling().as_ref() == Some(&self.declaration)
                    && !effects::reads_before(self.file, only, &statement)
            }),
            _ => false,
        }
    }

    fn names(&self) -> Vec<Named<'db>> {
        let named = |found: Occurrence<'db>| {
            Some(Named {
                node: self.file.node_of(&found)?,
                symbol: found.symbol,
            })
        };
        let occurrences = self.file.occurrences_in(self.item);
        occurrences.filter_map(named).collect()
    }

    fn operands<'a>(&self, names: &'a [Named<'db>]) -> impl Iterator<Item = &'a Named<'db>> {
        let value = self.value.text_range();
        let is_inside = move |name: &&Named| value.contains_range(name.node.text_range());
        names.iter().filter(is_inside)
    }

    /// Whether the operand's name means something else at one of the uses.
    fn is_hidden(&self, operand: &Named) -> bool {
        let Symbol { name, kind, .. } = operand.symbol;
        if matches!(kind, SymbolKind::Field { .. } | SymbolKind::Label(_)) {
            return false;
        }

        self.uses.iter().any(|place| {
            let visible = self.file.visible_after(place.first_token().as_ref());
            let nearest = visible.into_iter().find(|other| {
                other.name == *name
                    && (other.kind == SymbolKind::Tag) == (*kind == SymbolKind::Tag)
                    && !matches!(other.kind, SymbolKind::Label(_))
            });
            nearest.is_some_and(|other| !is_same(other, operand.symbol))
        })
    }

    /// The end of the last use, or of the loop that repeats it.
    fn last_use(&self) -> TreeOffset {
        // A loop that evaluates the value anew each time round needs no care.
        let repeats = |node: &SyntaxNode| {
            let has_value = node.children().any(|body| {
                body.kind() != ForInit && body.text_range().contains_range(self.value.text_range())
            });
            matches!(node.kind(), WhileStmt | DoStmt | ForStmt) && !has_value
        };

        let reach = |place: &SyntaxNode| {
            let outermost_loop = place.ancestors().filter(repeats).last();
            outermost_loop.unwrap_or(place.clone()).text_range().end()
        };
        self.uses.iter().map(reach).max().unwrap_or_default()
    }

    /// The calls and assignments that may run after the declaration and before a use.
    fn effects_between(&self, function: &SyntaxNode) -> Vec<SyntaxNode> {
        let start = self.value.text_range().end();
        let end = self.last_use();

        let before = function
            .descendants()
            .filter(|node| start <= node.text_range().start() && node.text_range().end() <= end);
        let unordered = self.uses.iter().flat_map(effects::unordered_with);
        before
            .chain(unordered.flat_map(|later| later.descendants()))
            .filter(is_effect)
            .collect()
    }

    /// Whether nothing changes what the value, which has no side effects, is made of.
    fn stays_the_same(&self, names: &[Named<'db>]) -> bool {
        let Some(function) = self
            .value
            .ancestors()
            .find(|node| node.kind() == FunctionDef)
        else {
            return false;
        };
        let mut nodes = function.descendants();
        if nodes.any(|node| matches!(node.kind(), GotoStmt | Asm)) {
            return false;
        }

        let effects = self.effects_between(&function);
        let targets: Vec<_> = effects
            .iter()
            .map(|effect| assigned(effect, names))
            .collect();
        let is_assigned = |operand: &Named| {
            let mut symbols = targets.iter().flatten();
            symbols.any(|target| is_same(target, operand.symbol))
        };
        if self.operands(names).any(is_assigned) {
            return false;
        }

        let is_shared = |operand: &Named| {
            operand.node.kind() == NameRef
                && operand.symbol.value.is_none()
                && !is_private(operand.symbol, names)
        };
        let follows_a_pointer = self.value.descendants().any(|node| {
            matches!(node.kind(), IndexExpr | MemberExpr)
                || (node.kind() == PrefixExpr && has_operator(&node, &[Star]))
        });
        let reads_memory = follows_a_pointer || self.operands(names).any(is_shared);
        let stores = targets
            .iter()
            .any(|target| !target.is_some_and(|symbol| is_private(symbol, names)));
        !(reads_memory && stores)
    }

    fn holds_in_every_configuration(&self, edits: &[Edit]) -> bool {
        let Self { file, item, .. } = *self;
        let configurations = Configurations::of(file);
        let declaration = file.range_of(self.declaration.text_range());
        let uses = self.uses.iter().map(effects::full_expression);
        let reach = uses
            .map(|whole| file.range_of(whole.text_range()))
            .fold(declaration, FileRange::cover)
            .cover(file.range_of(TreeRange::empty(self.last_use())));

        let names = self.names();
        let operands = self.operands(&names).map(|operand| operand.symbol);
        let mut locals = operands
            .chain([self.symbol])
            .filter(|symbol| matches!(symbol.kind, SymbolKind::Local { .. }));

        !configurations.varies(reach)
            && !configurations.depends_on_its_place(declaration)
            && !configurations.moves_a_line_number(edits)
            && !configurations.may_have_another_type(item, &self.declaration)
            && !locals.any(|symbol| configurations.hides_a_use_in(item, &symbol.name))
    }

    fn replacement(&self, place: &SyntaxNode) -> Option<Edit> {
        let text = self.file.text();
        let range = self.file.plain_range(place)?;
        let parent = place.parent()?;
        let whole = &text[self.file.plain_range(&self.value)?];

        let is_atom = matches!(
            self.value.kind(),
            Literal | NameRef | ParenExpr | CallExpr | IndexExpr | MemberExpr | StringLiteral
        );
        let needs_none = is_atom || (self.is_exact && stands_bare(&self.value, place, &parent));
        let operand: String = if needs_none && !self.would_merge(place) {
            whole.into()
        } else {
            format!("({whole})")
        };

        let ty = &self.symbol.ty;
        let replacement = match parent.kind() {
            _ if self.is_exact => operand,
            IndexExpr | MemberExpr | CallExpr => format!("(({ty}){operand})"),
            _ => format!("({ty}){operand}"),
        };
        Some(edit(range, replacement))
    }

    /// Whether the value would join a token beside `place`, as `-b * c` would in `a-x`.
    fn would_merge(&self, place: &SyntaxNode) -> bool {
        let merge = |left: Option<SyntaxToken>, right: Option<SyntaxToken>| {
            left.zip(right).is_some_and(|(left, right)| {
                !left.kind().is_trivia()
                    && !right.kind().is_trivia()
                    && spacing::would_merge(left.text(), right.text())
            })
        };

        let before = place.first_token().and_then(|token| token.prev_token());
        let after = place.last_token().and_then(|token| token.next_token());
        merge(before, self.value.first_token()) || merge(self.value.last_token(), after)
    }
}

/// The variable that `effect` assigns to as a whole, if it does.
fn assigned<'db>(effect: &SyntaxNode, names: &[Named<'db>]) -> Option<&'db Symbol> {
    let operand = effect
        .first_child()
        .filter(|_| matches!(effect.kind(), AssignExpr | PrefixExpr | PostfixExpr))?;
    let target = effects::without_parentheses(operand);

    let name = names.iter().find(|name| name.node == target)?;
    (target.kind() == NameRef).then_some(name.symbol)
}

/// Whether the variable can only be changed by its name. A struct's members may have their addresses taken.
fn is_private(symbol: &Symbol, names: &[Named]) -> bool {
    let has_address = |name: &Named| {
        let parent = effects::with_parentheses(&name.node).parent();
        parent.is_some_and(|parent| parent.kind() == PrefixExpr && has_operator(&parent, &[Amp]))
    };

    matches!(symbol.kind, SymbolKind::Local { .. })
        && symbol.ty.definition().is_none()
        && !names
            .iter()
            .any(|name| is_same(name.symbol, symbol) && has_address(name))
}

/// Whether `value` binds tightly enough to stand at `place` without parentheses.
fn stands_bare(value: &SyntaxNode, place: &SyntaxNode, parent: &SyntaxNode) -> bool {
    let precedence = |node: &SyntaxNode| {
        let operator = ast::token_kinds(node).next()?;
        operator.precedence().filter(|_| node.kind() == ChainExpr)
    };

    match parent.kind() {
        ChainExpr => {
            precedence(value) > precedence(parent)
                || (precedence(value) == precedence(parent) && place.prev_sibling().is_none())
        }
        IndexExpr => place.prev_sibling().is_some(),
        kind => matches!(
            kind,
            ArgList
                | AssignExpr
                | InitDeclarator
                | InitList
                | ReturnStmt
                | Condition
                | ParenExpr
                | ExprStmt
        ),
    }
}
