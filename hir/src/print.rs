//! Prints a typed body as an indented tree, with each expression's type and each conversion shown.

use crate::NodeId;
use crate::typed::{Body, ExprId, ExprKind, Initializer, Stmt, StmtKind, UnaryOp};

/// Deeper lines are indented no further, which keeps the output in step with the input.
const MAX_INDENT: usize = 60;

enum Task<'b> {
    Stmt(&'b Stmt),
    Expr(ExprId),
    Heading(String, NodeId, Vec<Task<'b>>),
}

/// The lines of the function, each with the node that it shows.
pub fn print_body(body: &Body) -> Vec<(String, NodeId)> {
    let Some(function) = &body.function else {
        return Vec::new();
    };
    let header = function.symbol.ty.declaration(&function.symbol.name);
    let mut tasks = vec![(
        0,
        Task::Heading(
            header,
            function.name,
            function.statements.iter().map(Task::Stmt).collect(),
        ),
    )];
    let mut lines = Vec::new();
    while let Some((depth, task)) = tasks.pop() {
        let (text, node, children) = match task {
            Task::Heading(text, node, children) => (text, node, children),
            Task::Stmt(Stmt {
                kind: StmtKind::Expr(expr),
                ..
            }) => expression(body, *expr),
            Task::Stmt(it) => statement(body, it),
            Task::Expr(expr) => expression(body, expr),
        };
        lines.push((
            format!(
                "{:indent$}{text}",
                "",
                indent = 2 * usize::min(depth, MAX_INDENT)
            ),
            node,
        ));
        tasks.extend(children.into_iter().rev().map(|child| (depth + 1, child)));
    }
    lines
}

fn parts<'b>(body: &Body, initializer: &Initializer) -> Vec<Task<'b>> {
    let part = |it: &crate::typed::InitPart| {
        Task::Heading(
            format!("at byte {}", it.offset),
            body[it.value].node,
            vec![Task::Expr(it.value)],
        )
    };
    initializer.parts.iter().map(part).collect()
}

fn statement<'b>(body: &Body, statement: &'b Stmt) -> (String, NodeId, Vec<Task<'b>>) {
    let heading =
        |text: &str, child: Task<'b>| Task::Heading(text.into(), statement.node, vec![child]);
    let declaration = |local: crate::typed::LocalId| {
        format!("let {}", body[local].ty.declaration(&body[local].name))
    };
    let (text, children) = match &statement.kind {
        StmtKind::Expr(expr) => (String::new(), vec![Task::Expr(*expr)]),
        StmtKind::Let(local, None) => (declaration(*local), Vec::new()),
        StmtKind::Let(local, Some(it)) if body[*local].ty.is_scalar() => (
            declaration(*local),
            it.parts.iter().map(|it| Task::Expr(it.value)).collect(),
        ),
        StmtKind::Let(local, Some(initializer)) => (
            declaration(*local) + ", zero except",
            parts(body, initializer),
        ),
        StmtKind::LetDynamic(local, size) => (
            declaration(*local),
            vec![heading("bytes", Task::Expr(*size))],
        ),
        StmtKind::Block(statements) => {
            ("block".into(), statements.iter().map(Task::Stmt).collect())
        }
        StmtKind::If(arms, otherwise) => {
            let arms = arms
                .iter()
                .flat_map(|(test, then)| [Task::Expr(*test), heading("then", Task::Stmt(then))]);
            (
                "if".into(),
                arms.chain(
                    otherwise
                        .as_deref()
                        .map(|it| heading("else", Task::Stmt(it))),
                )
                .collect(),
            )
        }
        StmtKind::Loop {
            condition,
            step,
            body,
            tests_first,
        } => {
            let parts = [
                condition.map(Task::Expr),
                Some(heading("do", Task::Stmt(body))),
                step.map(|it| heading("step", Task::Expr(it))),
            ];
            (
                if *tests_first {
                    "while"
                } else {
                    "do once, then while"
                }
                .into(),
                parts.into_iter().flatten().collect(),
            )
        }
        StmtKind::Switch(switch) => {
            let cases = switch
                .cases
                .iter()
                .map(|(first, last, label)| match first == last {
                    true => format!("case {first}: L{}", label.0),
                    false => format!("case {first} ... {last}: L{}", label.0),
                });
            let cases = cases.chain(switch.default.map(|label| format!("default: L{}", label.0)));
            let cases = cases.map(|text| Task::Heading(text, statement.node, Vec::new()));
            (
                "switch".into(),
                [Task::Expr(switch.value)]
                    .into_iter()
                    .chain(cases)
                    .chain([Task::Stmt(&switch.body)])
                    .collect(),
            )
        }
        StmtKind::Label(label) => (format!("L{}:", label.0), Vec::new()),
        StmtKind::Goto(label) => (format!("goto L{}", label.0), Vec::new()),
        StmtKind::ComputedGoto(address) => ("goto *".into(), vec![Task::Expr(*address)]),
        StmtKind::Break => ("break".into(), Vec::new()),
        StmtKind::Continue => ("continue".into(), Vec::new()),
        StmtKind::Return(value) => (
            "return".into(),
            value.iter().copied().map(Task::Expr).collect(),
        ),
    };
    (text, statement.node, children)
}

fn expression(body: &Body, id: ExprId) -> (String, NodeId, Vec<Task<'_>>) {
    let expr = &body[id];
    let value = body.constant(id).map(|value| value.display(&expr.ty));
    let mut children = Vec::new();
    let (text, operands): (String, Vec<ExprId>) = match &expr.kind {
        ExprKind::Error => ("error".into(), vec![]),
        ExprKind::Constant => {
            return (
                format!("{} : {}", value.unwrap_or_default(), expr.ty),
                expr.node,
                children,
            );
        }
        ExprKind::Local(local) if body[*local].name.is_empty() => {
            (format!("temporary {}", local.index()), vec![])
        }
        ExprKind::Local(local) => (body[*local].name.to_string(), vec![]),
        ExprKind::Global(symbol) => (body.facts[*symbol].name.to_string(), vec![]),
        ExprKind::String(bytes) => (format!("\"{}\"", bytes.escape_ascii()), vec![]),
        ExprKind::Deref(pointer) => ("dereference".into(), vec![*pointer]),
        ExprKind::Index {
            pointer,
            index,
            scale,
        } => (format!("element of {scale} bytes"), vec![*pointer, *index]),
        ExprKind::Member { base, field } => {
            let name = body[*base]
                .ty
                .definition()
                .and_then(|record| record.fields[*field as usize].name.as_deref());
            (
                format!("member {}", name.unwrap_or("(anonymous)")),
                vec![*base],
            )
        }
        ExprKind::CompoundLiteral(_, initializer) => {
            children = parts(body, initializer);
            ("compound literal".into(), vec![])
        }
        ExprKind::AddressOf { place, implicit } => (
            if *implicit { "decay" } else { "address" }.into(),
            vec![*place],
        ),
        ExprKind::Convert { operand, implicit } => (
            if *implicit { "convert" } else { "cast" }.into(),
            vec![*operand],
        ),
        ExprKind::Unary(UnaryOp::Negate, operand) => ("negate".into(), vec![*operand]),
        ExprKind::Unary(UnaryOp::Complement, operand) => ("~".into(), vec![*operand]),
        ExprKind::Unary(UnaryOp::Not, operand) => ("!".into(), vec![*operand]),
        ExprKind::Binary(op, left, right) => (op.spelling().into(), vec![*left, *right]),
        ExprKind::Offset {
            pointer,
            index,
            scale,
        } => (
            format!("offset by {scale} bytes each"),
            vec![*pointer, *index],
        ),
        ExprKind::Logical { all, operands } => {
            (if *all { "&&" } else { "||" }.into(), operands.to_vec())
        }
        ExprKind::Conditional(test, then, otherwise) => {
            ("?:".into(), vec![*test, *then, *otherwise])
        }
        ExprKind::Comma(operands) => ("sequence".into(), operands.to_vec()),
        ExprKind::Assign { place, value } => ("assign".into(), vec![*place, *value]),
        ExprKind::Modify {
            place,
            operand,
            value,
            yields_old,
        } => (
            if *yields_old {
                "update, giving the old value"
            } else {
                "update"
            }
            .into(),
            vec![*place, *operand, *value],
        ),
        ExprKind::OldValue => ("the old value".into(), vec![]),
        ExprKind::Operand => ("the operand".into(), vec![]),
        ExprKind::Call { callee, arguments } => {
            ("call".into(), [&[*callee], &arguments[..]].concat())
        }
        ExprKind::Block(block) => {
            children = block.0.iter().map(Task::Stmt).collect();
            ("block".into(), block.1.into_iter().collect())
        }
        ExprKind::Line => ("line number".into(), vec![]),
        ExprKind::VariadicArea => ("variadic arguments".into(), vec![]),
        ExprKind::NextArgument(list) => ("next argument".into(), vec![*list]),
        ExprKind::Alloca(size) => ("alloca".into(), vec![*size]),
        ExprKind::Trap => ("trap".into(), vec![]),
    };
    children.extend(operands.into_iter().map(Task::Expr));
    (
        format!(
            "{text} : {}{}",
            expr.ty,
            value.map(|value| format!(" = {value}")).unwrap_or_default()
        ),
        expr.node,
        children,
    )
}
