//! What must hold for a line to be compiled.
//!
//! ```c
//! #ifndef FAST
//! #elif SIZE > 8
//! int wide; // `defined FAST` holds, and `SIZE > 8` holds
//! #endif
//! ```

use glassc_syntax::{FileRange, SyntaxKind};

use super::{Line, Scan};

/// A test and its outcome. `#ifdef A`, `#if defined(A)` and `#ifndef A` make the same test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Condition {
    pub(crate) test: String,
    pub(crate) holds: bool,
}

/// The lines from an `#if`, `#elif` or `#else` to the next.
pub(super) struct Branch {
    directive: FileRange,
    is_first: bool,
    /// `None` for an `#else` and for an include guard.
    condition: Option<Condition>,
    previous: Option<usize>,
    parent: Option<usize>,
}

/// An `#if` or an `#elif`, and when its branch is chosen.
pub(crate) struct Choice<'scan> {
    pub(crate) directive: FileRange,
    pub(crate) is_first: bool,
    pub(crate) condition: &'scan Condition,
}

impl Scan {
    pub(super) fn find_branches(&mut self) {
        let mut current: Option<usize> = None;

        for number in 0..self.lines.len() {
            let line = &self.lines[number];
            let outer = current.and_then(|branch| self.branches[branch].parent);
            let (previous, parent) = match self.directive(line) {
                Some("if" | "ifdef" | "ifndef") => (None, current),
                Some("elif" | "elifdef" | "elifndef" | "else") if current.is_some() => {
                    (current, outer)
                }
                directive => {
                    if directive == Some("endif") {
                        current = outer;
                    }
                    self.lines[number].branch = current;
                    continue;
                }
            };

            self.branches.push(Branch {
                directive: self.range_of(line),
                is_first: previous.is_none(),
                condition: self.condition(line).filter(|_| !self.is_guard(number)),
                previous,
                parent,
            });
            self.lines[number].branch = parent;
            current = Some(self.branches.len() - 1);
        }
    }

    fn condition(&self, line: &Line) -> Option<Condition> {
        let operands = self.tokens_of(line).get(2..)?;
        let words: Vec<_> = operands
            .iter()
            .map(|token| &self.text[token.range])
            .collect();
        let defined = |name, holds| Condition {
            test: format!("defined {name}"),
            holds,
        };

        Some(match (self.directive(line)?, &words[..]) {
            ("else", _) | (_, []) => return None,
            ("ifdef" | "elifdef", [name, ..])
            | (_, ["defined", name] | ["defined", "(", name, ")"]) => defined(name, true),
            ("ifndef" | "elifndef", [name, ..])
            | (_, ["!", "defined", name] | ["!", "defined", "(", name, ")"]) => {
                defined(name, false)
            }
            // One `#if 0` has nothing to do with another.
            (_, [number]) if operands[0].kind == SyntaxKind::Number => Condition {
                test: format!("{number} at {}", operands[0].range.start),
                holds: true,
            },
            _ => Condition {
                test: words.join(" "),
                holds: true,
            },
        })
    }

    /// Whether the line is the `#ifndef A` before a bare `#define A`.
    fn is_guard(&self, number: usize) -> bool {
        let next = self.lines.get(number + 1);
        let Some(define) = next.and_then(|line| self.define(line)) else {
            return false;
        };

        let expected = Condition {
            test: format!("defined {}", self.spelling(define.name)),
            holds: false,
        };
        (number == 0 || define.body.is_empty())
            && self.condition(&self.lines[number]) == Some(expected)
    }

    /// What must hold for the text at `offset` to be compiled.
    pub(crate) fn conditions_at(&self, offset: u32) -> Vec<Condition> {
        let before = self
            .lines
            .partition_point(|line| self.range_of(line).start <= offset);
        let innermost = self.lines[..before].last().and_then(|line| line.branch);
        let branch = |position: Option<usize>| Some(&self.branches[position?]);

        let mut conditions = Vec::new();
        for chosen in std::iter::successors(branch(innermost), |inner| branch(inner.parent)) {
            conditions.extend(chosen.condition.clone());

            let passed =
                std::iter::successors(branch(chosen.previous), |later| branch(later.previous));
            for condition in passed.filter_map(|branch| branch.condition.as_ref()) {
                conditions.push(Condition {
                    test: condition.test.clone(),
                    holds: !condition.holds,
                });
            }
        }
        conditions
    }

    pub(crate) fn choices(&self) -> impl Iterator<Item = Choice<'_>> {
        self.branches.iter().filter_map(|branch| {
            Some(Choice {
                directive: branch.directive,
                is_first: branch.is_first,
                condition: branch.condition.as_ref()?,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glassc_syntax::Text;

    use super::*;

    #[test]
    fn a_branch_needs_its_own_test_and_the_failure_of_those_before() {
        let text =
            "#ifndef H\n#define H\n#ifndef FAST\n#elif SIZE>8\nint wide;\n#endif\nint all;\n#endif";
        let scan = Scan::new(Arc::new(Text::new(text.into())));
        let at = |word| scan.conditions_at(text.find(word).unwrap() as u32);
        let holds = |test: &str| Condition {
            test: test.into(),
            holds: true,
        };

        assert_eq!(at("wide"), [holds("SIZE > 8"), holds("defined FAST")]);
        assert_eq!(at("all"), []);
    }
}
