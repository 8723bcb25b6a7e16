//! Small functions whose facts are spelled out.

use cranelift_entity::EntityRef;

use crate::analysis::*;
use crate::ir::{Block, Function};

/// For each block after the entry, the numbers of the facts at its start and at its end.
/// They are counted from 1.
fn numbered<F: Copy + Eq + std::hash::Hash>(
    function: &Function,
    problem: &GenKill<F>,
) -> Vec<[String; 2]> {
    let solution = solve(&Cfg::new(function), problem, &|| ());
    let text = |set: &BitSet| set.ones().map(|number| (number + 1).to_string()).collect();
    function
        .blocks
        .keys()
        .skip(1)
        .map(|block| [solution.at_entry(block), solution.at_exit(block)].map(text))
        .collect()
}

#[test]
fn reaching_definitions_in_a_loop() {
    let text = "function f(m, n) {
        B0:
          goto B1
        B1:
          i = sub m, 1
          j = n
          a = 1
          goto B2
        B2:
          i = add i, 1
          j = sub j, 1
          if i < j goto B3 else B4
        B3:
          a = 2
          goto B4
        B4:
          i = 3
          if j > 0 goto B2 else B5
        B5:
          return
        }";

    let function = crate::ir::parse(text).unwrap();
    let reaching = reaching_definitions(&function, |reg| !function.parameters.contains(&reg));
    let expected = [
        ["", "123"],
        ["123567", "3456"],
        ["3456", "456"],
        ["3456", "3567"],
        ["3567", "3567"],
    ];
    assert_eq!(numbered(&function, &reaching), expected);
}

#[test]
fn a_store_kills_loads_but_not_arithmetic() {
    let text = "function f(p: i64, a) {
        B0:
          x = load [p]
          y = mul a, 2
          goto B1
        B1:
          if x < y goto B2 else B3
        B2:
          store [p], a
          x = add x, 1
          goto B1
        B3:
          return
        }";

    let function = crate::ir::parse(text).unwrap();
    assert_eq!(
        numbered(&function, &available_expressions(&function, |_| true)),
        [["2", "2"]; 3]
    );
}

#[test]
fn phis_act_on_their_edges() {
    let text = "function f(n) {
        B0:
          goto B1
        B1:
          k = phi(B0: 1, B4: m)
          if k == 1 goto B2 else B3
        B2:
          if n > 0 goto B4 else B5
        B3:
          goto B4
        B4:
          m = phi(B2: k, B3: 2)
          goto B1
        B5:
          return
        }";

    let function = crate::ir::parse(text).unwrap();
    let live = [["1", "12"], ["12", "12"], ["1", "1"], ["1", "13"], ["", ""]];
    assert_eq!(numbered(&function, &live_variables(&function)), live);

    let constants = solve(
        &Cfg::new(&function),
        &ConstantPropagation::new(&function),
        &|| (),
    );
    assert_eq!(*constants.at_entry(Block::new(3)), None);
    let at_end = constants.at_exit(Block::new(4)).as_ref().unwrap();
    assert_eq!(
        Vec::from_iter(at_end.iter().map(|(reg, value)| (reg.index(), value.bits))),
        [(1, 1), (2, 1)]
    );
}
