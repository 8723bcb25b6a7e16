//! Replaces a local variable that never changes by its initialiser.
//!
//! ```before
//! int area(int side) {
//!     int $0wider = side + 1;
//!     return wider * 2;
//! }
//! ```
//! ```after
//! int area(int side) {
//!     return (side + 1) * 2;
//! }
//! ```
//!
//! The action is offered only if the program then does the same, which takes three things:
//!
//! 1. At each use, the initialiser has the variable's type, or a cast can give it that.
//! 2. At each use, it has the value that it had at the declaration, and the same side effects.
//! 3. This also holds when the `#if`s go another way.

use glassc_hir::{Item, Role, Symbol, SymbolKind};
use glassc_syntax::SyntaxKind::*;
use glassc_syntax::{Edit, FileRange, SyntaxNode, SyntaxToken, TreeOffset, TreeRange, ast};
use std::string::String;

use super::change::{Change, replace};
use super::configurations::Configurations;
use super::effects::{self, has_effects, has_operator, is_effect, is_expr, is_place};
use super::{layout, types};
use crate::ide::cursor::{enclosing, without_parentheses};
use crate::ide::scope::NameSpace;
use crate::ide::symbols::{Occurrence, is_same};
use crate::ide::{File, spacing};

/// The check of each use looks at the whole function.
const MAX_USES: usize = 200;

/// A variable, with its declaration and its uses.
struct Inlining<'db> {
    file: File<'db>,
    item: Item<'db>,
    symbol: &'db Symbol,
    declarator: SyntaxNode,
    declaration: SyntaxNode,
    /// The initialiser.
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

    if !inlining.holds_in_every_configuration(&edits) {
        return None;
    }
    Some(Change::new(
        format!("Inline `{}`", inlining.symbol.name),
        edits,
    ))
}

impl<'db> Inlining<'db> {
    fn at(file: File<'db>, offset: u32) -> Option<Self> {
        let Occurrence { symbol, item, .. } = file.occurrence_at(offset)?;
        let is_variable =
            matches!(symbol.kind, SymbolKind::Local { is_parameter, .. } if !is_parameter);
        let is_plain = symbol.ty.is_scalar() && !symbol.ty.is_shared();
        // The text does not tell when a nested function runs.
        if !is_variable || !is_plain || file.is_captured(symbol) || item.has_syntax_errors(file.db)
        {
            return None;
        }

        let occurrences = file.occurrences_of(symbol).into_iter();
        let (definitions, uses): (Vec<_>, Vec<_>) = occurrences.partition(Occurrence::declares);
        let declarator = enclosing(&file.node_of(definitions.first()?)?, InitDeclarator)?;
        let value = declarator.children().find(is_expr)?;

        let uses: Option<Vec<_>> = uses.iter().map(|found| plain_read(file, found)).collect();
        let uses = uses.filter(|uses| (1..=MAX_USES).contains(&uses.len()))?;

        let (_, typed_value) = file.expr_of(&value)?;
        Some(Self {
            file,
            item,
            symbol,
            declaration: declarator.parent()?,
            declarator,
            value,
            uses,
            is_exact: typed_value.ty.matches_unqualified(&symbol.ty),
        })
    }

    /// Whether each use would get the same type and the same object as from the variable.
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

            let type_would_show = types::is_inspected(place) || (is_void_pointer && is_arm);
            !type_would_show && (self.is_exact || can_cast())
        };

        let promotes_differently =
            self.is_exact && types::may_be_a_bit_field(file, &self.value, &symbol.ty);
        !makes_its_own && !has_attribute && !promotes_differently && self.uses.iter().all(suits)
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

        if !has_effects(self.file, &self.value) {
            return self.stays_the_same(&names);
        }
        match &self.uses[..] {
            [only] => self.is_next_to_run(only),
            _ => false,
        }
    }

    /// Whether nothing happens between the initialiser and the use at `place`.
    fn is_next_to_run(&self, place: &SyntaxNode) -> bool {
        let Some(statement) = effects::evaluated_first_by(place) else {
            return false;
        };

        self.declarator.next_sibling().is_none()
            && statement.prev_sibling().as_ref() == Some(&self.declaration)
            && !effects::reads_before(self.file, place, &statement)
    }

    /// All the names in the function.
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

    /// The names in the initialiser.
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
                other.name == *name && NameSpace::of(other) == NameSpace::of(operand.symbol)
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
        let Some(function) = enclosing(&self.value, FunctionDef) else {
            return false;
        };

        // With a jump, the order of the text does not tell what runs in between.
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

        // A call or a store through a pointer may change anything that is not private.
        let is_shared = |operand: &Named| {
            operand.node.kind() == NameRef
                && operand.symbol.value.is_none()
                && !is_private(self.file, operand.symbol, names)
        };
        let follows_a_pointer = self
            .value
            .descendants()
            .any(|node| effects::is_memory_access(&node));
        let reads_memory = follows_a_pointer || self.operands(names).any(is_shared);
        let stores = targets
            .iter()
            .any(|target| !target.is_some_and(|symbol| is_private(self.file, symbol, names)));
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
        let range = self.file.plain_range(place)?;
        let parent = place.parent()?;
        let whole = self.file.plain_text(&self.value)?;

        let is_atom = matches!(
            self.value.kind(),
            Literal | NameRef | ParenExpr | CallExpr | IndexExpr | MemberExpr | StringLiteral
        );
        let can_stand_bare = is_atom || (self.is_exact && stands_bare(&self.value, place, &parent));
        let operand: String = if can_stand_bare && !self.would_merge(place) {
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
        Some(replace(range, replacement))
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

/// The node of a use that only reads the variable, and that is not in a macro call.
fn plain_read(file: File, occurrence: &Occurrence) -> Option<SyntaxNode> {
    let node = file.node_of(occurrence)?;
    let is_read = occurrence.role == Role::Read && !is_place(&node);
    (is_read && file.plain_range(&node).is_some()).then_some(node)
}

/// The variable that `effect` assigns to as a whole, if it does.
fn assigned<'db>(effect: &SyntaxNode, names: &[Named<'db>]) -> Option<&'db Symbol> {
    let operand = effect
        .first_child()
        .filter(|_| matches!(effect.kind(), AssignExpr | PrefixExpr | PostfixExpr))?;
    let target = without_parentheses(operand);

    let name = names.iter().find(|name| name.node == target)?;
    (target.kind() == NameRef).then_some(name.symbol)
}

/// Whether the variable can only be changed by its name, in its own function. A struct does not
/// count, since the address of a member may be taken.
fn is_private(file: File, symbol: &Symbol, names: &[Named]) -> bool {
    let has_address = |name: &Named| {
        let parent = effects::with_parentheses(&name.node).parent();
        parent.is_some_and(|parent| parent.kind() == PrefixExpr && has_operator(&parent, &[Amp]))
    };

    matches!(symbol.kind, SymbolKind::Local { .. })
        && symbol.ty.definition().is_none()
        && !file.is_captured(symbol)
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

#[cfg(test)]
mod tests {
    use crate::ide::actions::examples::{applied, check_examples};

    #[test]
    fn example() {
        check_examples(file!(), "Inline");
    }

    #[test]
    fn a_value_does_not_move_past_a_change_of_its_operand() {
        let program = "int f(int n) { int $0old = n + 1; n = 0; return old + n; }";
        assert_eq!(applied("Inline", program), None);
    }

    #[test]
    fn a_value_does_not_move_past_a_call_of_a_nested_function_that_changes_it() {
        let nest =
            |body: &str| format!("int f(int n, int m) {{ void bump(void) {{ n++; }} {body} }}");
        assert_eq!(
            applied("Inline", &nest("int $0old = n; bump(); return old;")),
            None
        );
        assert_eq!(
            applied("Inline", &nest("int $0old = m; bump(); return old;")),
            Some(nest("bump(); return m;"))
        );
    }

    #[test]
    fn a_value_does_not_move_into_a_nested_function() {
        let program =
            "int f(int n) { int $0old = n; int get(void) { return old; } n++; return get(); }";
        assert_eq!(applied("Inline", program), None);
    }

    #[test]
    fn a_conversion_stays_as_a_cast() {
        let program = "int f(int n) { char $0low = n; return low; }";
        assert_eq!(
            applied("Inline", program).unwrap(),
            "int f(int n) { return (char)n; }"
        );
    }
}
