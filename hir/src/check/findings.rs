//! Reporting errors and warnings, and making what stands in for the faulty code.

use super::Checker;
use crate::typed::{ExprId, ExprKind};
use crate::{Code, Finding, NodeId, Severity, Ty, portability};

impl Checker<'_> {
    /// Reports a finding with the severity of its code. The caller may add notes to it.
    pub(super) fn report(
        &mut self,
        code: Code,
        node: NodeId,
        message: impl Into<String>,
    ) -> &mut Finding {
        let finding = Finding::new(code, node, message);
        self.body.facts.findings.push_mut(finding)
    }

    /// Reports what gcc only warns about. In SysY it is an error.
    pub(super) fn warn_in_c(
        &mut self,
        code: Code,
        node: NodeId,
        message: impl Into<String>,
    ) -> &mut Finding {
        let severity = if self.is_sysy() {
            Severity::Error
        } else {
            Severity::Warning
        };

        let finding = self.report(code, node, message);
        finding.severity = severity;
        finding
    }

    /// In SysY, reports C that only its types give away. Other C is found in the syntax tree.
    pub(super) fn report_not_sysy(&mut self, node: NodeId, what: &str) {
        if self.is_sysy() {
            self.report(Code::NotSysy, node, portability::message(what));
        }
    }

    /// Reports an error, and returns the expression that stands for it.
    pub(super) fn reject(
        &mut self,
        code: Code,
        node: NodeId,
        message: impl Into<String>,
    ) -> ExprId {
        self.report(code, node, message);
        self.broken(node)
    }

    /// Reports an error, and returns the type that stands for it.
    pub(super) fn bad_type(&mut self, code: Code, node: NodeId, message: impl Into<String>) -> Ty {
        self.report(code, node, message);
        self.types.error.clone()
    }

    /// An expression whose fault has been reported.
    pub(super) fn broken(&mut self, node: NodeId) -> ExprId {
        self.add(ExprKind::Error, self.types.error.clone(), node)
    }

    /// Whether a fault in `expr` has been reported, so that nothing more should be said about it.
    pub(super) fn is_broken(&self, expr: ExprId) -> bool {
        self.body[expr].ty.is_error()
    }
}

/// "1 argument", "2 arguments".
pub(super) fn count(number: usize, noun: &str) -> String {
    match (number, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "index") => format!("{number} indices"),
        _ => format!("{number} {noun}s"),
    }
}
