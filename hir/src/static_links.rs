//! Finds which nested functions need a static link, and which variables they capture (Appel,
//! "Modern Compiler Implementation", chapter 6).
//!
//! A *static link* is a hidden argument that points to the frame of the function around the callee.
//! A function that must reach a frame further out follows a chain of them:
//!
//! ```c
//! int outer(int n) {
//!     int get(void) { return n; }             // it needs the frame of `outer`, for `n`
//!     int middle(void) {                      // it needs a link, so that `inner` can follow it
//!         int inner(void) { return get(); }   // it needs the frame of `outer`, to give to `get`
//!         return inner();
//!     }
//!     int twice(int k) { return 2 * k; }      // it needs none
//!     return twice(middle());
//! }
//! ```
//!
//! A pointer to a function has no room for a link. gcc points it at a *trampoline*, code on the
//! stack that supplies the link. Here, taking such an address is an error.
//!
//! Only what is evaluated counts, so `sizeof n` captures nothing.

use rustc_hash::FxHashSet;

use crate::asm;
use crate::diagnostic::{Code, Finding};
use crate::ids::{ExprId, ItemId, LocalId, NodeId, Place};
use crate::typed::{AddressBase, Body, DatumKind, ExprKind, Procedure, Stmt, StmtKind};

/// Fills in what the body's nest says of links and captures, and reports the trampolines.
pub(crate) fn resolve(item: ItemId, body: &mut Body) {
    if body.nest.nested.is_empty() {
        return;
    }

    let links = body.nested_functions().map(|nested| nested.link().clone());
    body.nest.by_link = links.zip(0..).collect();

    let uses = Uses::of(body);
    let reasons = reasons_for_links(body, &uses);
    let findings = trampolines(item, &uses, &reasons);

    let mut captured: Vec<_> = uses.captures.iter().map(|capture| capture.local).collect();
    captured.sort_unstable();
    captured.dedup();

    body.nest.captured = captured;
    body.facts.findings.extend(findings);
    for (nested, reason) in body.nest.nested.iter_mut().zip(reasons) {
        nested.has_static_link = reason.is_some();
    }
}

/// A place where a function needs the frame of a function around it.
#[derive(Clone, Copy)]
struct Reach<'b> {
    from: Procedure<'b>,
    to: Procedure<'b>,
    node: NodeId,
}

struct Capture<'b> {
    local: LocalId,
    reach: Reach<'b>,
}

/// For each nested function, a place that makes it need a link.
fn reasons_for_links<'b>(body: &'b Body, uses: &Uses<'b>) -> Vec<Option<NodeId>> {
    let mut reasons = vec![None; body.nest.nested.len()];
    let mut worklist: Vec<_> = uses.captures.iter().map(|capture| capture.reach).collect();
    worklist.reverse();

    while let Some(Reach { from, to, node }) = worklist.pop() {
        let chain = from.outwards().take_while(|&procedure| procedure != to);
        for position in chain.filter_map(|procedure| procedure.position) {
            if reasons[position].is_none() {
                reasons[position] = Some(node);
                worklist.extend(&uses.calls[position]);
            }
        }
    }
    reasons
}

fn trampolines(item: ItemId, uses: &Uses<'_>, reasons: &[Option<NodeId>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &(function, node) in &uses.addresses {
        let Some(reason) = function.position.and_then(|position| reasons[position]) else {
            continue;
        };

        let name = &function.function().symbol.name;
        let message = format!(
            "taking the address of `{name}` needs a trampoline, which is not supported: `{name}` \
             uses the frame of a function around it; call it by name, or pass it what it needs"
        );
        let mut finding = Finding::new(Code::Unsupported, node, message);
        finding.see(
            Some(Place { item, node: reason }),
            "it uses that frame here",
        );
        findings.push(finding);
    }
    findings.sort_by_key(|finding| finding.node);
    findings
}

/// What the functions of a nest do with each other, and with each other's variables.
struct Uses<'b> {
    body: &'b Body,
    captures: Vec<Capture<'b>>,
    /// For each nested function, what its calls need if it has a link.
    calls: Vec<Vec<Reach<'b>>>,
    /// Where the address of a nested function is taken.
    addresses: Vec<(Procedure<'b>, NodeId)>,

    statements: Vec<&'b Stmt>,
    exprs: Vec<ExprId>,
}

impl<'b> Uses<'b> {
    fn of(body: &'b Body) -> Self {
        let mut uses = Self {
            body,
            captures: Vec::new(),
            calls: vec![Vec::new(); body.nest.nested.len()],
            addresses: Vec::new(),
            statements: Vec::new(),
            exprs: Vec::new(),
        };

        for procedure in body.procedures() {
            uses.walk(procedure);
        }
        uses.note_addresses_in_statics();
        uses
    }

    fn walk(&mut self, procedure: Procedure<'b>) {
        self.statements.extend(&procedure.function().statements);

        // An expression can be the operand of several others.
        let mut seen = FxHashSet::default();
        loop {
            if let Some(expr) = self.exprs.pop() {
                if seen.insert(expr) {
                    self.expression(procedure, expr);
                }
            } else if let Some(statement) = self.statements.pop() {
                self.statement(statement);
            } else {
                return;
            }
        }
    }

    fn statement(&mut self, statement: &'b Stmt) {
        self.statements.extend(statement.kind.inner_statements());
        self.exprs.extend(statement.kind.expressions());

        match &statement.kind {
            StmtKind::Let(local, _) | StmtKind::LetDynamic(local, _) => {
                self.exprs.extend(self.body.cleanup(*local));
            }
            // A symbol that is an operand has gone straight into the text.
            StmtKind::Asm(asm) => {
                for word in asm::text::words(&asm.template.to_string()) {
                    self.note_address(word, statement.node);
                }
            }
            _ => {}
        }
    }

    fn expression(&mut self, from: Procedure<'b>, id: ExprId) {
        let body = self.body;
        let node = body[id].node;

        match &body[id].kind {
            &ExprKind::Local(local) => {
                if let Some(to) = body.owner_of(local).filter(|&owner| owner != from) {
                    let reach = Reach { from, to, node };
                    self.captures.push(Capture { local, reach });
                }
            }
            &ExprKind::Global(symbol) => {
                let function = body.nested_function(&body.facts[symbol]);
                self.addresses
                    .extend(function.map(|function| (function, node)));
            }
            ExprKind::Call { callee, arguments } if let Some(callee) = self.named(*callee) => {
                if let (Some(position), Some(to)) = (callee.position, callee.parent()) {
                    self.calls[position].push(Reach { from, to, node });
                }
                self.exprs.extend(arguments);
            }
            // `(void)helper;` only asks for no warning.
            &ExprKind::Convert { operand, .. }
                if body[id].ty.is_void() && self.named(operand).is_some() => {}
            ExprKind::Block(block) => {
                self.statements.extend(&block.0);
                self.exprs.extend(block.1);
            }
            other => self.exprs.extend(other.operands()),
        }
    }

    /// The nested function that `f`, `&f` or `*f` names.
    fn named(&self, mut expr: ExprId) -> Option<Procedure<'b>> {
        let body = self.body;
        loop {
            match body[expr].kind {
                ExprKind::AddressOf { place: inner, .. } | ExprKind::Deref(inner) => expr = inner,
                ExprKind::Global(symbol) => return body.nested_function(&body.facts[symbol]),
                _ => return None,
            }
        }
    }

    fn note_addresses_in_statics(&mut self) {
        for object in &self.body.statics {
            for datum in object.data.iter() {
                if let DatumKind::Address(address) = &datum.kind
                    && let AddressBase::Symbol(link) = &address.0
                {
                    self.note_address(link, object.place.node);
                }
            }
        }
    }

    fn note_address(&mut self, link: &str, node: NodeId) {
        let function = self.body.nested_function_linked_as(link);
        self.addresses
            .extend(function.map(|function| (function, node)));
    }
}
