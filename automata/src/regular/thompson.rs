//! Thompson's construction: an NFA from a regular expression (the Dragon book, algorithm 3.23).
//!
//! The states are numbered from left to right, as in the book. This is `(a|b)*abb`:
//!
//! ```text
//!       +--------ε--------+
//!       v   2 -a-> 3      |
//! 0 --> 1 <          > 6 -+-> 7 -a-> 8 -b-> 9 -b-> 10
//! |         4 -b-> 5          ^
//! +------------ε--------------+
//! ```
//!
//! In a concatenation, the last state of one part is the first state of the next. That is sound
//! because no move of a part leads back to its first state, and none leaves its last.

use super::limits::{Limit, MAX_NFA_STATES, TooLarge};
use super::{Nfa, NfaState, Regex, RuleId};

/// The NFA of one expression, which counts as the first rule.
pub fn thompson(regex: &Regex) -> Result<Nfa, TooLarge> {
    let mut nfa = Nfa::default();
    let start = add_rule(&mut nfa, RuleId(0), regex)?;
    nfa.starts.push(start);
    Ok(nfa)
}

/// Adds the states that match `regex`, and returns the first of them.
pub(super) fn add_rule(nfa: &mut Nfa, rule: RuleId, regex: &Regex) -> Result<usize, TooLarge> {
    let mut builder = Builder { nfa, rule };

    let start = builder.new_state()?;
    builder.append(regex)?;

    let end = builder.last();
    nfa.states[end].is_accepting = true;
    Ok(start)
}

/// Each part starts at the newest state, and ends at what is then the newest state.
struct Builder<'a> {
    nfa: &'a mut Nfa,
    rule: RuleId,
}

impl Builder<'_> {
    fn append(&mut self, regex: &Regex) -> Result<(), TooLarge> {
        let start = self.last();
        match regex {
            Regex::Empty => {
                self.new_state_after(start)?;
            }
            Regex::Set(set) => {
                self.nfa.states[start].symbol = Some(*set);
                self.new_state()?;
            }
            Regex::Concatenation(parts) if parts.is_empty() => self.append(&Regex::Empty)?,
            Regex::Concatenation(parts) => {
                for part in parts {
                    self.append(part)?;
                }
            }
            Regex::Union(alternatives) => self.append_union(alternatives)?,
            Regex::Star(inner) => self.append_star(inner)?,
            Regex::Plus(inner) => self.append_plus(inner)?,
            Regex::Repeat { inner, min, max } => self.append_repeat(inner, *min, *max)?,
        }
        Ok(())
    }

    /// The book's union has two operands, so `r|s|t` is `(r|s)|t`.
    fn append_union(&mut self, alternatives: &[Regex]) -> Result<(), TooLarge> {
        let (first, others) = alternatives.split_first().expect("a union is not empty");

        // The first states of the nested unions, with the outermost one first.
        let mut forks = Vec::new();
        for _ in others {
            forks.push(self.last());
            self.new_state_after(self.last())?;
        }
        self.append(first)?;

        for (right, fork) in others.iter().zip(forks.into_iter().rev()) {
            let left_end = self.last();
            self.new_state_after(fork)?;
            self.append(right)?;

            let join = self.new_state_after(self.last())?;
            self.add_epsilon(left_end, join);
        }
        Ok(())
    }

    /// `r*` is `r+` with a way around it.
    fn append_star(&mut self, inner: &Regex) -> Result<(), TooLarge> {
        let start = self.last();
        self.append_plus(inner)?;
        self.add_epsilon(start, self.last());
        Ok(())
    }

    fn append_plus(&mut self, inner: &Regex) -> Result<(), TooLarge> {
        let inner_start = self.new_state_after(self.last())?;
        self.append(inner)?;

        let inner_end = self.last();
        self.add_epsilon(inner_end, inner_start);
        self.new_state_after(inner_end)?;
        Ok(())
    }

    /// `r{2,}` is `rrr*`. `r{2,4}` is `rrrr`, with a way out before each of the last two.
    fn append_repeat(
        &mut self,
        inner: &Regex,
        min: usize,
        max: Option<usize>,
    ) -> Result<(), TooLarge> {
        for _ in 0..min {
            self.append(inner)?;
        }
        let Some(max) = max else {
            return self.append_star(inner);
        };
        if min == max && min > 0 {
            return Ok(());
        }

        let mut exits = Vec::new();
        for _ in min..max {
            exits.push(self.last());
            self.new_state_after(self.last())?;
            self.append(inner)?;
        }

        let end = self.new_state_after(self.last())?;
        for exit in exits {
            self.add_epsilon(exit, end);
        }
        Ok(())
    }

    fn last(&self) -> usize {
        self.nfa.states.len() - 1
    }

    fn new_state(&mut self) -> Result<usize, TooLarge> {
        if self.nfa.states.len() >= MAX_NFA_STATES {
            return Err(TooLarge {
                limit: Limit::NfaStates,
                rule: self.largest_rule(),
            });
        }

        self.nfa.states.push(NfaState {
            rule: Some(self.rule),
            ..NfaState::default()
        });
        Ok(self.last())
    }

    /// A new state, to which `previous` moves on ε.
    fn new_state_after(&mut self, previous: usize) -> Result<usize, TooLarge> {
        let state = self.new_state()?;
        self.add_epsilon(previous, state);
        Ok(state)
    }

    fn add_epsilon(&mut self, from: usize, to: usize) {
        self.nfa.states[from].epsilon.push(to);
    }

    fn largest_rule(&self) -> RuleId {
        let rules = self.nfa.states.chunk_by(|one, next| one.rule == next.rule);
        let largest = rules.max_by_key(|states| states.len());
        largest
            .and_then(|states| states[0].rule)
            .unwrap_or(self.rule)
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::samples::{regex, repeat};
    use super::{Limit, thompson};

    #[test]
    fn the_states_are_those_of_the_dragon_book() {
        let nfa = thompson(&regex("(a|b)*abb")).unwrap();

        let mut text = String::new();
        for (number, state) in nfa.states().iter().enumerate() {
            text += &match state.symbol {
                Some(symbol) => format!("{number} {symbol} {}\n", number + 1),
                None if state.is_accepting => format!("{number} accepts\n"),
                None => format!("{number} ε {:?}\n", state.epsilon),
            };
        }

        expect![[r#"
            0 ε [1, 7]
            1 ε [2, 4]
            2 a 3
            3 ε [6]
            4 b 5
            5 ε [6]
            6 ε [1, 7]
            7 a 8
            8 b 9
            9 b 10
            10 accepts
        "#]]
        .assert_eq(&text);
    }

    #[test]
    fn three_alternatives_are_two_unions() {
        assert_eq!(thompson(&regex("a|b|c")).unwrap().states().len(), 10);
    }

    #[test]
    fn nested_counts_stop_at_the_limit() {
        let nested = repeat(repeat(repeat(regex("a"), 1000), 1000), 1000);
        assert_eq!(thompson(&nested).unwrap_err().limit, Limit::NfaStates);
    }
}
