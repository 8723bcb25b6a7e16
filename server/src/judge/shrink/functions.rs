//! Steps that change a function together with its calls.
//!
//! ```text
//! int f(int a, int b) { return a / b; }  …  f(x, 3)    →   int f(int a) { return a / 3; }  …  f(x)
//! int f() { return g * 2; }  …  f()                    →   (g * 2)
//! void f(int a) { putint(a); }  …  f(x);               →   { int a = x; putint(a); }
//! ```

use glassc_syntax::ast::{self, AstNode};
use glassc_syntax::{FileRange, SyntaxNode};

use super::step::{Step, deletion, replacement, with_separator};
use super::tree::{Symbol, Tree, is_assigned, is_final_return, is_in_list, statement_of};

/// A function that the file defines.
struct Function<'a> {
    tree: &'a Tree,
    definition: ast::FunctionDef,
    parameters: Vec<ast::Param>,
    calls: Vec<ast::CallExpr>,
}

pub(super) fn steps(tree: &Tree) -> Vec<Step> {
    let mut steps = Vec::new();

    for function in tree
        .symbols
        .iter()
        .filter_map(|symbol| Function::new(tree, symbol))
    {
        let positions = 0..function.parameters.len();
        steps.extend(positions.filter_map(|position| function.without_parameter(position)));
        steps.extend(function.inlined_as_expression());
        steps.extend(function.inlined_as_block());
    }
    steps
}

/// Adds `return 0;` to a `main` that ends otherwise.
pub(super) fn final_return(tree: &Tree) -> Option<Step> {
    let body = tree.all::<ast::FunctionDef>().find_map(|function| {
        let name = function.head()?.declarator()?.name()?;
        function.body().filter(|_| name.syntax().text() == "main")
    })?;

    let has_return = body
        .syntax()
        .last_child()
        .is_some_and(|last| is_final_return(&last));
    let brace = tree.range(body.syntax()).end.checked_sub(1)?;
    (!has_return).then(|| Step::replacing(FileRange::empty(brace), "return 0; "))
}

impl<'a> Function<'a> {
    fn new(tree: &'a Tree, symbol: &Symbol) -> Option<Self> {
        let definition = ast::FunctionDef::cast(symbol.definition()?.syntax().parent()?)?;
        let list = symbol
            .declarator
            .syntax()
            .children()
            .find_map(ast::ParamList::cast)?;
        let calls = symbol
            .uses
            .iter()
            .map(|name| ast::CallExpr::cast(name.parent()?));

        Some(Self {
            tree,
            definition,
            parameters: list.parameters().collect(),
            calls: calls.collect::<Option<_>>()?,
        })
    }

    /// The function reads the argument of its last call, or else 0, in the place of the parameter.
    fn without_parameter(&self, position: usize) -> Option<Step> {
        let tree = self.tree;
        let without = |list: Vec<SyntaxNode>| {
            let ranges = tree.ranges(list);
            (position < ranges.len())
                .then(|| deletion(with_separator(&ranges, position..position + 1)))
        };

        let parameters = self
            .parameters
            .iter()
            .map(|parameter| parameter.syntax().clone());
        let mut edits = vec![without(parameters.collect())?];
        for call in &self.calls {
            edits.push(without(arguments(call))?);
        }

        let argument = match self.calls.last() {
            Some(call) => tree.operand_source(arguments(call).get(position)?),
            None => "0".into(),
        };
        let declarator = self.parameters[position].declarator()?;
        let symbol = tree
            .symbols
            .iter()
            .find(|symbol| symbol.declarator == declarator)?;
        for name in &symbol.uses {
            if is_assigned(name) {
                return None;
            }
            edits.push(replacement(tree.range(name), &argument));
        }
        Some(Step::new(edits))
    }

    /// For a function that only returns a value.
    fn inlined_as_expression(&self) -> Option<Step> {
        let tree = self.tree;
        let only = ast::ReturnStmt::cast(self.definition.body()?.syntax().first_child()?)?;
        let value = tree.operand_source(only.value()?.syntax());

        let calls = self
            .calls
            .iter()
            .map(|call| replacement(tree.range(call.syntax()), &value));
        let edits = calls.chain([deletion(tree.range(self.definition.syntax()))]);
        (self.parameters.is_empty() && !self.calls.is_empty()).then(|| Step::new(edits))
    }

    /// Puts the body in the place of the statement that makes the only call. A `return` in it then
    /// ends the caller, which often shows the failure just as well.
    fn inlined_as_block(&self) -> Option<Step> {
        let tree = self.tree;
        let [call] = &self.calls[..] else {
            return None;
        };

        let mut block = String::from("{ ");
        for (parameter, argument) in self.parameters.iter().zip(arguments(call)) {
            block += &format!(
                "{} = {}; ",
                tree.source(parameter.syntax()),
                tree.source(&argument)
            );
        }
        block += tree
            .source(self.definition.body()?.syntax())
            .strip_prefix('{')?;

        let statement = statement_of(call.syntax()).filter(is_in_list)?;
        if is_final_return(&statement) {
            block += " return 0;";
        }
        Some(Step::new([
            deletion(tree.range(self.definition.syntax())),
            replacement(tree.range(&statement), block),
        ]))
    }
}

fn arguments(call: &ast::CallExpr) -> Vec<SyntaxNode> {
    let list = call.arguments().into_iter();
    list.flat_map(|list| list.syntax().children()).collect()
}
