//! How the nodes of a tree are written. The names are the book's.

use std::fmt;

use crate::ir::{Access, BinaryOp, Test, Type, UnaryOp};
use crate::tree::frame::Frame;
use crate::tree::language::{Exp, ExpKind, Label, StmKind};
use crate::tree::nodes::Node;

/// A node without its children, as in `CJUMP(LT, ..., L1, L2)`.
pub(super) struct Spelling {
    pub(super) constructor: String,
    /// What stands before the children. A leaf has only this.
    pub(super) before: Option<String>,
    pub(super) after: Option<String>,
}

impl Spelling {
    pub(super) fn of(node: Node<'_>, frame: &Frame) -> Self {
        match node {
            Node::Exp(exp) => Self::of_exp(exp, frame),
            Node::Stm(stm) => match &stm.kind {
                StmKind::Move(..) => Self::bare("MOVE"),
                StmKind::Exp(_) => Self::bare("EXP"),
                StmKind::Seq(_) => Self::bare("SEQ"),
                StmKind::Label(label) => Self::with("LABEL", label),
                StmKind::Jump(label) => Self::with("JUMP", label),
                StmKind::Cjump(cjump) => Self {
                    after: Some(format!("{}, {}", cjump.if_true, cjump.if_false)),
                    ..Self::with("CJUMP", relation(cjump.test))
                },
            },
        }
    }

    fn of_exp(exp: &Exp, frame: &Frame) -> Self {
        match &exp.kind {
            ExpKind::Const(constant) if exp.ty.is_float() => Self::with("CONST", constant),
            ExpKind::Const(constant) => Self::with("CONST", constant.bits),
            ExpKind::Name(name) => Self::with("NAME", name),
            ExpKind::Temp(temp) => Self::with("TEMP", &frame.temps[*temp].name),
            ExpKind::Binop(op, ..) => Self::with("BINOP", operator(*op)),
            ExpKind::Unop(op, _) => Self::with("UNOP", unary_operator(*op)),
            ExpKind::Mem(access, _) => Self::bare(&format!("MEM{}", suffix(*access))),
            ExpKind::Call { .. } => Self::bare("CALL"),
            ExpKind::Eseq(..) => Self::bare("ESEQ"),
        }
    }

    fn bare(constructor: &str) -> Self {
        Self {
            constructor: constructor.into(),
            before: None,
            after: None,
        }
    }

    fn with(constructor: &str, before: impl fmt::Display) -> Self {
        Self {
            before: Some(before.to_string()),
            ..Self::bare(constructor)
        }
    }

    /// The whole text of a leaf, and the text of any node in a picture.
    pub(super) fn title(&self) -> String {
        let mut title = self.constructor.clone();
        for part in self.before.iter().chain(&self.after) {
            title += &format!(" {part}");
        }
        title
    }

    /// The text before the first child.
    pub(super) fn opening(&self) -> String {
        match &self.before {
            Some(before) => format!("{}({before}, ", self.constructor),
            None => format!("{}(", self.constructor),
        }
    }

    /// The text after the last child.
    pub(super) fn closing(&self) -> String {
        match &self.after {
            Some(after) => format!(", {after})"),
            None => ")".into(),
        }
    }
}

/// A tree on one line, if it takes at most `room` bytes.
pub(super) fn one_line(node: Node<'_>, frame: &Frame, room: usize) -> Option<String> {
    let spelling = Spelling::of(node, frame);
    let children = node.children();
    if children.is_empty() {
        return Some(spelling.title()).filter(|title| title.len() <= room);
    }

    let mut text = spelling.opening();
    for (index, &child) in children.iter().enumerate() {
        if index > 0 {
            text += ", ";
        }
        text += &one_line(child, frame, room.checked_sub(text.len())?)?;
    }
    text += &spelling.closing();
    (text.len() <= room).then_some(text)
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::DONE => f.write_str("done"),
            Self(number) => write!(f, "L{number}"),
        }
    }
}

/// A plain `MEM` is an integer of 32 bits.
fn suffix(access: Access) -> &'static str {
    match access {
        Access::I8 => ".i8",
        Access::U8 => ".u8",
        Access::I16 => ".i16",
        Access::U16 => ".u16",
        Access::Whole(Type::I32) => "",
        Access::Whole(Type::I64) => ".i64",
        Access::Whole(Type::F32) => ".f32",
        Access::Whole(Type::F64) => ".f64",
    }
}

fn operator(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add | BinaryOp::Offset => "PLUS",
        BinaryOp::Sub => "MINUS",
        BinaryOp::Mul => "MUL",
        BinaryOp::Div => "DIV",
        BinaryOp::DivUnsigned => "UDIV",
        BinaryOp::Rem => "MOD",
        BinaryOp::RemUnsigned => "UMOD",
        BinaryOp::And => "AND",
        BinaryOp::Or => "OR",
        BinaryOp::Xor => "XOR",
        BinaryOp::Shl => "LSHIFT",
        BinaryOp::Shr => "ARSHIFT",
        BinaryOp::ShrUnsigned => "RSHIFT",
        BinaryOp::MulHigh | BinaryOp::MulHighUnsigned => unreachable!("C has no such operator"),
    }
}

/// The book has no unary operators, so these have the names of the three-address IR.
fn unary_operator(op: UnaryOp) -> String {
    op.spelling().to_uppercase()
}

fn relation(test: Test) -> &'static str {
    match test {
        Test::Eq => "EQ",
        Test::Ne => "NE",
        Test::Lt => "LT",
        Test::Le => "LE",
        Test::Gt => "GT",
        Test::Ge => "GE",
        Test::LtUnsigned => "ULT",
        Test::LeUnsigned => "ULE",
        Test::GtUnsigned => "UGT",
        Test::GeUnsigned => "UGE",
    }
}
