//! Locals with the attribute `cleanup`, whose function is called when they go out of scope.
//!
//! The checker makes each call once, and notes which of these locals are in scope at each label.
//! Lowering puts the calls on every way out.
//!
//! ```c
//! int a __attribute__((cleanup(f)));      // f(&a)
//! {
//!     int b __attribute__((cleanup(g)));  // g(&b)
//! inner:;                                 // b, and then a
//! }
//! outer:;                                 // a
//! ```

use crate::check::Checker;
use crate::typed::{Cleanup, ExprId, ExprKind, LabelId, LocalId};

impl Checker<'_> {
    /// `function` is the address of the function to call. The local is in scope from here on.
    pub(crate) fn add_cleanup(&mut self, local: LocalId, function: ExprId) {
        let node = self.node(function);
        let place = self.add(ExprKind::Local(local), self.body[local].ty.clone(), node);
        let address = self.address_of(place, node);
        let call = self.apply(function, vec![address], node);

        let outer = self.flow.last_cleanup.replace(local);
        self.body.cleanups.insert(local, Cleanup { call, outer });
    }

    pub(super) fn note_cleanups_at(&mut self, label: LabelId) {
        if let Some(last) = self.flow.last_cleanup {
            self.body.label_scopes.insert(label, last);
        }
    }
}
