//! The five dataflow problems that have a view, and the words for each.

use crate::views::Refusal;

#[derive(Clone, Copy)]
pub(super) enum Problem {
    Live,
    Reaching,
    Available,
    Copies,
    Constants,
}

impl Problem {
    const ALL: [Self; 5] = [
        Self::Live,
        Self::Reaching,
        Self::Available,
        Self::Copies,
        Self::Constants,
    ];

    /// The problem that `--overlay NAME` means.
    pub(super) fn named(name: &str) -> Result<Self, Refusal> {
        if let Some(problem) = Self::ALL.into_iter().find(|problem| problem.name() == name) {
            return Ok(problem);
        }

        let names = Self::ALL.map(Self::name).join(", ");
        Err(Refusal::BadRequest(format!(
            "there is no overlay `{name}`; the overlays are {names}"
        )))
    }

    /// The name of its view.
    fn name(self) -> &'static str {
        match self {
            Self::Live => "live",
            Self::Reaching => "reaching",
            Self::Available => "available",
            Self::Copies => "copies",
            Self::Constants => "constants",
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Live => "live variables",
            Self::Reaching => "reaching definitions",
            Self::Available => "available expressions",
            Self::Copies => "available copies",
            Self::Constants => "constants",
        }
    }

    pub(super) fn equations(self) -> &'static str {
        match self {
            Self::Live => "out = ⋃ in of the successors, in = gen ∪ (out − kill)",
            Self::Reaching => "in = ⋃ out of the predecessors, out = gen ∪ (in − kill)",
            Self::Available | Self::Copies => {
                "in = ⋂ out of the predecessors, out = gen ∪ (in − kill)"
            }
            Self::Constants => {
                "in = ⋀ out over the edges that can be taken; UNDEF ∧ v = v, c ∧ c = c, any other meet is NAC"
            }
        }
    }

    /// What stands beside each instruction.
    pub(super) fn margin(self) -> &'static str {
        match self {
            Self::Constants => "the value that it assigns",
            _ => "what holds after it",
        }
    }
}
