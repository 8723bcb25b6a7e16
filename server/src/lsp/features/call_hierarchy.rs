//! The call hierarchy: who calls a function, and whom it calls.

use tower_lsp::lsp_types::*;

use crate::ide::references::Function;
use crate::lsp::state::reader::Snapshot;

impl Snapshot {
    /// The function at `offset`, which is the root of the tree that the editor shows.
    pub(crate) fn prepare_call_hierarchy(&self, offset: u32) -> Option<Vec<CallHierarchyItem>> {
        let function = self
            .language()
            .function_at(self.file(), &self.other_files(), offset)?;
        Some(vec![self.call_item(function)?])
    }

    pub(crate) fn incoming_calls(&self, offset: u32) -> Option<Vec<CallHierarchyIncomingCall>> {
        let callers = self
            .language()
            .callers(self.file(), &self.other_files(), offset)?;
        let incoming = callers.into_iter().filter_map(|(caller, calls)| {
            Some(CallHierarchyIncomingCall {
                from: self.call_item(caller)?,
                from_ranges: self.call_ranges(calls),
            })
        });
        Some(incoming.collect())
    }

    pub(crate) fn outgoing_calls(&self, offset: u32) -> Option<Vec<CallHierarchyOutgoingCall>> {
        let callees = self
            .language()
            .callees(self.file(), &self.other_files(), offset)?;
        let outgoing = callees.into_iter().filter_map(|(callee, calls)| {
            Some(CallHierarchyOutgoingCall {
                to: self.call_item(callee)?,
                from_ranges: self.call_ranges(calls),
            })
        });
        Some(outgoing.collect())
    }

    fn call_item(&self, function: Function) -> Option<CallHierarchyItem> {
        let name = self.location(&function.location)?;
        let whole = self.location(&glassc_hir::Location {
            range: function.whole,
            ..function.location
        })?;

        Some(CallHierarchyItem {
            name: function.name.into(),
            kind: SymbolKind::FUNCTION,
            tags: None,
            detail: Some(function.detail),
            uri: name.uri,
            range: whole.range,
            selection_range: name.range,
            data: None,
        })
    }

    fn call_ranges(&self, calls: Vec<glassc_hir::Location>) -> Vec<Range> {
        let locations = self.locations(calls);
        locations.iter().map(|location| location.range).collect()
    }
}
