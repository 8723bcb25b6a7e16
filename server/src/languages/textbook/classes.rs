//! The lenses above a textbook grammar: which classes it is in, and why it is not in the others.
//!
//! ```text
//! LALR(1), LR(1)  |  not LL(1): …  |  not SLR(1): in state 2, on `=`, the parser can …
//! ```
//!
//! A click opens the table of that class.

use glassc_automata::context_free::{Class, LrMethod, Verdict};

use crate::languages::grammar::GrammarFile;
use crate::languages::{Lens, LensCommand};

pub(super) fn lenses(file: GrammarFile) -> Vec<Lens> {
    let (Some(classes), Some(first_rule)) = (file.classes(), file.reading().rules.first()) else {
        return Vec::new();
    };
    let lens = |title, class| Lens {
        offset: first_rule.range.start,
        title,
        command: LensCommand::Show(view_of(class)),
    };

    let verdicts = classes.verdicts();
    let fitting: Vec<&Verdict> = verdicts
        .iter()
        .filter(|verdict| verdict.obstacle.is_none())
        .collect();
    let mut lenses = Vec::new();
    if let Some(smallest) = fitting.first() {
        let names: Vec<String> = fitting
            .iter()
            .map(|verdict| verdict.class.to_string())
            .collect();
        lenses.push(lens(names.join(", "), smallest.class));
    }

    // Each LR class contains those before it, so the reason for the largest holds for them all.
    let is_lr = |verdict: &Verdict| verdict.class != Class::Ll1;
    let go_together = |left: &Verdict, right: &Verdict| {
        is_lr(left)
            && left.is_known == right.is_known
            && left.obstacle.is_some() == right.obstacle.is_some()
    };
    for group in verdicts.chunk_by(go_together) {
        let Some(
            largest @ Verdict {
                obstacle: Some(reason),
                ..
            },
        ) = group.last()
        else {
            continue;
        };
        let names: Vec<String> = group
            .iter()
            .map(|verdict| verdict.class.to_string())
            .collect();
        let answer = if largest.is_known { "not" } else { "perhaps" };
        lenses.push(lens(
            format!("{answer} {}: {reason}", names.join(", ")),
            largest.class,
        ));
    }
    lenses
}

fn view_of(class: Class) -> &'static str {
    match class {
        Class::Ll1 => "ll1",
        Class::Lr(LrMethod::Lr0) => "lr0",
        Class::Lr(LrMethod::Slr) => "slr",
        Class::Lr(LrMethod::Lalr) => "lalr",
        Class::Lr(LrMethod::Lr1) => "lr1",
    }
}
