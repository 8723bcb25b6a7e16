//! What each attribute may be given to. As in gcc, most are ignored in the wrong place, with a
//! warning:
//!
//! ```c
//! int count __attribute__((constructor));         // a warning: it is not a function
//! struct s { int n __attribute__((section("a"))); };     // an error
//! ```

use super::Attributes;
use crate::check::Checker;
use crate::{Code, NodeId};

/// What a declaration declares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Function,
    /// A variable at file scope, or an `extern` one.
    Global,
    StaticLocal,
    Local,
    Typedef,
    /// A member or a parameter.
    Part,
}

/// An attribute that only some subjects can have.
struct Restriction {
    name: &'static str,
    is_present: fn(&Attributes) -> bool,
    subjects: &'static [Subject],
}

const RESTRICTIONS: [Restriction; 7] = [
    Restriction {
        name: "naked",
        is_present: |all| all.link.is_naked,
        subjects: &[Subject::Function],
    },
    Restriction {
        name: "constructor",
        is_present: |all| all.link.constructor.is_some(),
        subjects: &[Subject::Function],
    },
    Restriction {
        name: "destructor",
        is_present: |all| all.link.destructor.is_some(),
        subjects: &[Subject::Function],
    },
    Restriction {
        name: "alias",
        is_present: |all| all.alias.is_some() && !all.is_weak_reference,
        subjects: &[Subject::Function, Subject::Global],
    },
    Restriction {
        name: "weakref",
        is_present: |all| all.is_weak_reference,
        subjects: &[Subject::Function, Subject::Global],
    },
    Restriction {
        name: "cleanup",
        is_present: |all| all.cleanup.is_some(),
        subjects: &[Subject::Local],
    },
    Restriction {
        name: "transparent_union",
        is_present: |all| all.is_transparent_union,
        subjects: &[Subject::Typedef],
    },
];

impl Checker<'_> {
    /// Reports the attributes that mean nothing for the `subject` named at `node`.
    pub(crate) fn check_subject(&mut self, all: &Attributes, subject: Subject, node: NodeId) {
        for restriction in &RESTRICTIONS {
            if (restriction.is_present)(all) && !restriction.subjects.contains(&subject) {
                let name = restriction.name;
                let message = format!("the attribute `{name}` does not apply here, and is ignored");
                self.warn_in_c(Code::BadDeclaration, node, message);
            }
        }

        let is_in_image = matches!(
            subject,
            Subject::Function | Subject::Global | Subject::StaticLocal
        );
        if all.section.is_some() && !is_in_image {
            let message = "only a function, or a global or `static` variable, can have a section";
            self.report(Code::BadDeclaration, node, message);
        }
    }
}
