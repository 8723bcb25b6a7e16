//! Prints a typed body as an indented tree, with each expression's type and each conversion shown.
//!
//! `double half(int n) { return n / 2; }` gives:
//!
//! ```text
//! double half(int n)
//!   return
//!     convert : double
//!       / : int
//!         n : int
//!         2 : int
//! ```
//!
//! A chain such as `a + b + c + ...` can be very deep, so the walk keeps a stack of its own.

use crate::ids::NodeId;
use crate::typed::{
    Body, ExprId, ExprKind, InitPart, Initializer, LocalId, Procedure, Stmt, StmtKind, Switch,
    UnaryOp,
};

/// Deeper lines are indented no further, so that the output grows only as fast as the input.
const MAX_DEPTH: usize = 60;

/// A part of the tree that is still to be printed.
enum Tree<'b> {
    Stmt(&'b Stmt),
    Expr(ExprId),
    /// A line that only groups others, such as `then`.
    Heading(Line<'b>),
}

/// One line of the output, and what goes below it.
struct Line<'b> {
    text: String,
    node: NodeId,
    children: Vec<Tree<'b>>,
}

/// The lines of the function and then of its nested functions, each with the node that it shows.
pub fn print_body(body: &Body) -> Vec<(String, NodeId)> {
    body.procedures().flat_map(print_procedure).collect()
}

/// The same for one function of a nest, without those inside it.
pub fn print_procedure(procedure: Procedure<'_>) -> Vec<(String, NodeId)> {
    let body = procedure.body();
    let function = procedure.function();

    let mut header = function.symbol.ty.declaration(&function.symbol.name);
    if let Some(parent) = procedure.parent() {
        header += &format!(", nested in {}", parent.function().symbol.name);
    }
    let root = heading(header, function.name, statements(&function.statements));

    let mut lines = Vec::new();
    let mut stack = vec![(0, root)];
    while let Some((depth, tree)) = stack.pop() {
        let line = match tree {
            Tree::Stmt(statement) => statement_line(body, statement),
            Tree::Expr(expr) => expression_line(body, expr),
            Tree::Heading(line) => line,
        };

        let indent = "  ".repeat(usize::min(depth, MAX_DEPTH));
        lines.push((indent + &line.text, line.node));
        for child in line.children.into_iter().rev() {
            stack.push((depth + 1, child));
        }
    }
    lines
}

fn heading<'b>(text: impl Into<String>, node: NodeId, children: Vec<Tree<'b>>) -> Tree<'b> {
    Tree::Heading(Line {
        text: text.into(),
        node,
        children,
    })
}

fn statements(statements: &[Stmt]) -> Vec<Tree<'_>> {
    statements.iter().map(Tree::Stmt).collect()
}

fn expressions<'b>(exprs: &[ExprId]) -> Vec<Tree<'b>> {
    exprs.iter().copied().map(Tree::Expr).collect()
}

fn statement_line<'b>(body: &'b Body, statement: &'b Stmt) -> Line<'b> {
    let node = statement.node;
    let line = |text: &str, children| Line {
        text: text.into(),
        node,
        children,
    };

    match &statement.kind {
        StmtKind::Expr(expr) => expression_line(body, *expr),
        StmtKind::Let(local, None) => line(&declaration(body, *local), vec![]),
        StmtKind::Let(local, Some(initializer)) if body[*local].ty.is_scalar() => {
            let values = initializer.parts.iter().map(|part| Tree::Expr(part.value));
            line(&declaration(body, *local), values.collect())
        }
        StmtKind::Let(local, Some(initializer)) => {
            let text = declaration(body, *local) + ", zero except";
            line(&text, initializer_parts(body, initializer))
        }
        StmtKind::LetDynamic(local, size) => {
            let size = heading("bytes", node, expressions(&[*size]));
            line(&declaration(body, *local), vec![size])
        }
        StmtKind::Block(inner) => line("block", statements(inner)),
        StmtKind::If(arms, otherwise) => line("if", if_parts(node, arms, otherwise.as_deref())),
        StmtKind::Loop {
            condition,
            step,
            body,
            tests_first,
        } => {
            let text = if *tests_first {
                "while"
            } else {
                "do once, then while"
            };
            line(text, loop_parts(node, *condition, body, *step))
        }
        StmtKind::Switch(switch) => line("switch", switch_parts(node, switch)),
        StmtKind::Label(label) => line(&format!("L{}:", label.0), vec![]),
        StmtKind::Goto(label) => line(&format!("goto L{}", label.0), vec![]),
        StmtKind::ComputedGoto(address) => line("goto *", expressions(&[*address])),
        StmtKind::Asm(asm) => {
            let text = format!("asm {:?}", asm.template.to_string());
            line(&text, asm_operands(asm))
        }
        StmtKind::Break => line("break", vec![]),
        StmtKind::Continue => line("continue", vec![]),
        StmtKind::Return(value) => line("return", expressions(value.as_slice())),
    }
}

fn asm_operands<'b>(asm: &crate::asm::Statement) -> Vec<Tree<'b>> {
    let mut operands = Vec::new();
    for binding in &asm.bindings {
        operands.extend(binding.output);
        operands.extend(binding.input.filter(|_| binding.input != binding.output));
    }
    expressions(&operands)
}

fn declaration(body: &Body, local: LocalId) -> String {
    let local = &body[local];
    format!("let {}", local.ty.declaration(&local.name))
}

fn initializer_parts<'b>(body: &Body, initializer: &Initializer) -> Vec<Tree<'b>> {
    let part_tree = |part: &InitPart| {
        let text = format!("at byte {}", part.offset);
        heading(text, body[part.value].node, expressions(&[part.value]))
    };
    initializer.parts.iter().map(part_tree).collect()
}

fn if_parts<'b>(
    node: NodeId,
    arms: &'b [(ExprId, Stmt)],
    otherwise: Option<&'b Stmt>,
) -> Vec<Tree<'b>> {
    let mut parts = Vec::new();
    for (condition, then) in arms {
        parts.push(Tree::Expr(*condition));
        parts.push(heading("then", node, vec![Tree::Stmt(then)]));
    }

    if let Some(otherwise) = otherwise {
        parts.push(heading("else", node, vec![Tree::Stmt(otherwise)]));
    }
    parts
}

fn loop_parts(
    node: NodeId,
    condition: Option<ExprId>,
    body: &Stmt,
    step: Option<ExprId>,
) -> Vec<Tree<'_>> {
    let mut parts = expressions(condition.as_slice());
    parts.push(heading("do", node, vec![Tree::Stmt(body)]));
    if let Some(step) = step {
        parts.push(heading("step", node, expressions(&[step])));
    }
    parts
}

fn switch_parts(node: NodeId, switch: &Switch) -> Vec<Tree<'_>> {
    let mut parts = expressions(&[switch.value]);

    for (first, last, label) in &switch.cases {
        let text = if first == last {
            format!("case {first}: L{}", label.0)
        } else {
            format!("case {first} ... {last}: L{}", label.0)
        };
        parts.push(heading(text, node, vec![]));
    }
    if let Some(label) = switch.default {
        parts.push(heading(format!("default: L{}", label.0), node, vec![]));
    }

    parts.push(Tree::Stmt(&switch.body));
    parts
}

/// `operation : type`, and then `= value` if the expression is constant.
fn expression_line(body: &Body, id: ExprId) -> Line<'_> {
    let expr = &body[id];
    let mut text = format!("{} : {}", operation(body, id), expr.ty);

    if expr.kind != ExprKind::Constant
        && let Some(value) = body.constant(id)
    {
        text += &format!(" = {}", value.display(&expr.ty));
    }
    Line {
        text,
        node: expr.node,
        children: operands(body, &expr.kind),
    }
}

/// What an expression does, in a few words.
fn operation(body: &Body, id: ExprId) -> String {
    match &body[id].kind {
        ExprKind::Error => "error".into(),
        ExprKind::Constant => match body.constant(id) {
            Some(value) => value.display(&body[id].ty),
            None => String::new(),
        },
        ExprKind::Local(local) if body[*local].name.is_empty() => {
            format!("temporary {}", local.index())
        }
        ExprKind::Local(local) => body[*local].name.to_string(),
        ExprKind::Global(symbol) => body.facts[*symbol].name.to_string(),
        ExprKind::String(bytes) => format!("\"{}\"", bytes.escape_ascii()),
        ExprKind::Deref(_) => "dereference".into(),
        ExprKind::Index { scale, .. } => format!("element of {scale} bytes"),
        ExprKind::Member { base, field } => {
            let record = body[*base].ty.definition();
            let name = record.and_then(|record| record.fields[*field as usize].name.as_deref());
            format!("member {}", name.unwrap_or("(anonymous)"))
        }
        ExprKind::CompoundLiteral(..) => "compound literal".into(),

        ExprKind::AddressOf { implicit, .. } if *implicit => "decay".into(),
        ExprKind::AddressOf { .. } => "address".into(),
        ExprKind::Convert { implicit, .. } if *implicit => "convert".into(),
        ExprKind::Convert { .. } => "cast".into(),
        ExprKind::Unary(UnaryOp::Negate, _) => "negate".into(),
        ExprKind::Unary(UnaryOp::Complement, _) => "~".into(),
        ExprKind::Unary(UnaryOp::Not, _) => "!".into(),
        ExprKind::Binary(op, ..) => op.spelling().into(),
        ExprKind::Offset { scale, .. } => format!("offset by {scale} bytes each"),
        ExprKind::Logical { all: true, .. } => "&&".into(),
        ExprKind::Logical { all: false, .. } => "||".into(),
        ExprKind::Conditional(..) => "?:".into(),
        ExprKind::Comma(_) => "sequence".into(),

        ExprKind::Assign { .. } => "assign".into(),
        ExprKind::Modify { yields_old, .. } if *yields_old => "update, giving the old value".into(),
        ExprKind::Modify { .. } => "update".into(),
        ExprKind::OldValue => "the old value".into(),
        ExprKind::Operand => "the operand".into(),
        ExprKind::Call { .. } => "call".into(),
        ExprKind::Block(_) => "block".into(),
        ExprKind::Line => "line number".into(),
        ExprKind::VariadicArea => "variadic arguments".into(),
        ExprKind::NextArgument(_) => "next argument".into(),
        ExprKind::Alloca(_) => "alloca".into(),
        ExprKind::Trap => "trap".into(),
    }
}

fn operands<'b>(body: &Body, kind: &'b ExprKind) -> Vec<Tree<'b>> {
    match kind {
        ExprKind::Error
        | ExprKind::Constant
        | ExprKind::Local(_)
        | ExprKind::Global(_)
        | ExprKind::String(_)
        | ExprKind::OldValue
        | ExprKind::Operand
        | ExprKind::Line
        | ExprKind::VariadicArea
        | ExprKind::Trap => vec![],

        ExprKind::Deref(operand)
        | ExprKind::Member { base: operand, .. }
        | ExprKind::AddressOf { place: operand, .. }
        | ExprKind::Convert { operand, .. }
        | ExprKind::Unary(_, operand)
        | ExprKind::NextArgument(operand)
        | ExprKind::Alloca(operand) => expressions(&[*operand]),

        ExprKind::Index { pointer, index, .. } | ExprKind::Offset { pointer, index, .. } => {
            expressions(&[*pointer, *index])
        }
        ExprKind::Binary(_, left, right) => expressions(&[*left, *right]),
        ExprKind::Assign { place, value } => expressions(&[*place, *value]),
        ExprKind::Conditional(test, then, otherwise) => expressions(&[*test, *then, *otherwise]),
        ExprKind::Modify {
            place,
            operand,
            value,
            ..
        } => expressions(&[*place, *operand, *value]),

        ExprKind::Logical { operands, .. } | ExprKind::Comma(operands) => expressions(operands),
        ExprKind::Call { callee, arguments } => expressions(&[&[*callee], &arguments[..]].concat()),
        ExprKind::CompoundLiteral(_, initializer) => initializer_parts(body, initializer),
        ExprKind::Block(block) => {
            let (inner, value) = &**block;
            let mut parts = statements(inner);
            parts.extend(expressions(value.as_slice()));
            parts
        }
    }
}
