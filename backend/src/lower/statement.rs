//! Statements: the shapes that control flow takes.

use glassc_hir::typed::{ExprId, LabelId, LocalId, Stmt, StmtKind};

use super::place::Location;
use super::{Lowerer, Mode, STACK_ALIGN, Value};
use crate::ir::{Address, Base, BinaryOp, Block, Exit, Op};

impl Lowerer<'_> {
    pub(super) fn label(&mut self, label: LabelId) -> Block {
        *self
            .labels
            .entry(label)
            .or_insert_with(|| self.code.new_block())
    }

    /// A block, and the expression that gives its value.
    pub(super) fn scope(&mut self, statements: &[Stmt], result: Option<ExprId>) -> Value {
        let outer = self.stack_top;
        statements
            .iter()
            .for_each(|statement| self.statement(statement));
        let value = result.map_or(Value::Void, |result| self.value(result));
        self.stack_top = outer;
        value
    }

    pub(super) fn statement(&mut self, Stmt { kind, node }: &Stmt) {
        (self.checkpoint)();
        self.code.at(*node);
        let does_something = !matches!(
            kind,
            StmtKind::Block(_) | StmtKind::Label(_) | StmtKind::Let(_, None)
        );
        if does_something && !self.code.is_open() {
            self.code.open();
            let rest = self.code.new_block();
            self.code.start(rest);
        }
        match *kind {
            StmtKind::Expr(expr) => _ = self.effect(expr),
            StmtKind::Let(local, Some(ref initializer)) => self.initialise(local, initializer),
            StmtKind::Let(local, None) => self.forget(local),
            StmtKind::LetDynamic(local, size) => self.allocate(local, size),
            StmtKind::Block(ref statements) => _ = self.scope(statements, None),
            StmtKind::If(ref arms, ref otherwise) => {
                let join = self.code.new_block();
                for (index, (condition, arm)) in arms.iter().enumerate() {
                    let is_last = index + 1 == arms.len() && otherwise.is_none();
                    let (then, next) = (
                        self.code.new_block(),
                        if is_last { join } else { self.code.new_block() },
                    );
                    self.branch(*condition, then, next);
                    self.code.resume(then);
                    self.statement(arm);
                    self.code.jump(join);
                    self.code.resume(next);
                }
                if let Some(otherwise) = otherwise {
                    self.statement(otherwise);
                    self.code.resume(join);
                }
            }
            StmtKind::Loop {
                condition,
                step,
                ref body,
                tests_first,
            } => {
                let (top, exit) = (self.code.new_block(), self.code.new_block());
                let next = if tests_first && step.is_none() {
                    top
                } else {
                    self.code.new_block()
                };
                self.code.start(top);
                if let Some(condition) =
                    condition.filter(|&it| tests_first && !self.is_always_true(it))
                {
                    let inside = self.code.new_block();
                    self.branch(condition, inside, exit);
                    self.code.resume(inside);
                }
                let outer = (self.break_to.replace(exit), self.continue_to.replace(next));
                self.statement(body);
                (self.break_to, self.continue_to) = outer;
                self.code.at(*node);
                if next != top {
                    self.code.resume(next);
                    step.into_iter().for_each(|step| _ = self.effect(step));
                }
                match condition {
                    Some(condition) if !tests_first => self.branch(condition, top, exit),
                    _ => self.code.jump(top),
                }
                self.code.resume(exit);
            }
            StmtKind::Switch(ref switch) => {
                let exit = self.code.new_block();
                self.dispatch(switch, exit);
                let outer = self.break_to.replace(exit);
                self.statement(&switch.body);
                self.break_to = outer;
                self.code.resume(exit);
            }
            StmtKind::Label(label) => {
                let block = self.label(label);
                self.code.start(block);
            }
            StmtKind::Goto(label) => {
                let block = self.label(label);
                self.code.jump(block);
            }
            StmtKind::ComputedGoto(address) => self.computed_goto(address),
            StmtKind::Break => self
                .code
                .jump(self.break_to.expect("`break` is inside a loop or a switch")),
            StmtKind::Continue => self
                .code
                .jump(self.continue_to.expect("`continue` is inside a loop")),
            StmtKind::Return(value) => {
                let values = value.map(|value| self.returned(value)).unwrap_or_default();
                self.code.at(*node);
                self.code.end(Exit::Return(values));
            }
        }
    }

    fn is_always_true(&self, condition: ExprId) -> bool {
        self.body
            .constant(condition)
            .is_some_and(|value| value.is_true())
    }

    fn forget(&mut self, local: LocalId) {
        let base = match self.homes[local.index()] {
            Location::Register(reg) => Base::Reg(reg),
            Location::Memory(Address {
                base: slot @ Base::Slot(_),
                ..
            }) => slot,
            _ => return,
        };
        if self.mode == Mode::Checked && self.code.is_open() {
            self.code.at(self.body[local].node);
            self.code.push(Op::Forget(base));
        }
    }

    /// Puts an array of variable length under the one that encloses it, which frees those whose scopes have ended.
    fn allocate(&mut self, local: LocalId, size: ExprId) {
        let (mut size, align, below) = (
            self.value(size).scalar(),
            self.body[local].align,
            self.stack_top,
        );
        let Base::Reg(array) = self.homes[local.index()].address().base else {
            unreachable!("its home is a pointer")
        };
        self.code.at(self.body[local].node);
        let mut dst = array;
        if align > STACK_ALIGN {
            size = self.code.immediate(BinaryOp::Add, size, align as i64);
            dst = self.code.function.temporary(self.code.word);
        }
        self.code.push(Op::Alloca { dst, size, below });
        self.stack_top = below.and(Some(dst));
        if dst != array {
            let aligned = self.align_up(dst.into(), align);
            self.code.assign(array, aligned, false);
        }
    }
}
