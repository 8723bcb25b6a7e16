//! The orders in which the steps of an ambiguity can be taken.
//!
//! In `f(a()) + b()` only `a` must come before `f`. So besides glassc's own order, `a f b`, there
//! are `b a f` and `a b f`.
//!
//! The number of orders grows as a factorial. Past [`MOST_ORDERS`], the list has only the reverse
//! order, and those in which one step comes as early or as late as it can.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glassc_hir::NodeId;
use rustc_hash::FxHashSet;

use super::Ambiguity;

/// All the orders of six steps.
const MOST_ORDERS: usize = 720;

/// The positions of an ambiguity's steps, the first to be taken first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Order(pub(super) Vec<usize>);

impl Ambiguity {
    /// The orders besides glassc's own, from right to left first, and whether these are all.
    pub fn other_orders(&self) -> (Vec<Order>, bool) {
        let operands: Vec<_> = self.steps.iter().map(|step| step.operands).collect();
        other_orders(&operands)
    }

    /// The first step that `order` takes earlier than glassc does, and the step that it overtakes.
    pub fn first_exchange(&self, order: &Order) -> Option<[NodeId; 2]> {
        let (usual, &early) = (order.0.iter().enumerate()).find(|&(usual, &step)| usual != step)?;
        Some([early, usual].map(|step| self.steps[step].node))
    }
}

/// `operands` tells for each step how many of those just before it are its operands.
fn other_orders(operands: &[usize]) -> (Vec<Order>, bool) {
    let count = operands.len();
    let mut orders = vec![by_rank(operands, |step| count - step)];

    let mut all = Vec::new();
    let is_complete = count < MOST_ORDERS && extend(operands, &mut Vec::new(), &mut all);
    if is_complete {
        orders.extend(all);
    } else {
        for moved in 0..count.min(MOST_ORDERS / 2) {
            let is_moved = |step| (moved - operands[moved]..=moved).contains(&step);
            orders.push(by_rank(operands, |step| usize::from(!is_moved(step))));
            orders.push(by_rank(operands, |step| usize::from(step == moved)));
        }
    }

    let mut seen = FxHashSet::from_iter([Order((0..count).collect())]);
    orders.retain(|order| seen.insert(order.clone()));
    (orders, is_complete)
}

/// Adds the orders that start with `taken`. Gives up, with `false`, if there are too many.
fn extend(operands: &[usize], taken: &mut Vec<usize>, orders: &mut Vec<Order>) -> bool {
    if taken.len() == operands.len() {
        orders.push(Order(taken.clone()));
        return orders.len() <= MOST_ORDERS;
    }

    let mut is_taken = vec![false; operands.len()];
    for &step in taken.iter() {
        is_taken[step] = true;
    }

    for (step, &count) in operands.iter().enumerate() {
        if !is_taken[step] && !is_taken[step - count..step].contains(&false) {
            taken.push(step);
            if !extend(operands, taken, orders) {
                return false;
            }
            taken.pop();
        }
    }
    true
}

/// Always takes the step of the lowest rank among those whose operands have been taken.
fn by_rank(operands: &[usize], rank: impl Fn(usize) -> usize) -> Order {
    let mut users = vec![None; operands.len()];
    let mut awaited = vec![0; operands.len()];
    for (step, &count) in operands.iter().enumerate() {
        // From one direct operand to the one before it.
        let mut end = step;
        while end > step - count {
            users[end - 1] = Some(step);
            awaited[step] += 1;
            end -= 1 + operands[end - 1];
        }
    }

    let entry = |step| Reverse((rank(step), step));
    let leaves = (0..operands.len()).filter(|&step| awaited[step] == 0);
    let mut ready: BinaryHeap<_> = leaves.map(entry).collect();

    let mut order = Vec::new();
    while let Some(Reverse((_, step))) = ready.pop() {
        order.push(step);
        if let Some(user) = users[step] {
            awaited[user] -= 1;
            if awaited[user] == 0 {
                ready.push(entry(user));
            }
        }
    }
    Order(order)
}

#[cfg(test)]
mod tests {
    use super::{Order, other_orders};

    #[test]
    fn a_step_may_come_between_another_and_its_operand() {
        let expected = vec![Order(vec![2, 0, 1]), Order(vec![0, 2, 1])];
        assert_eq!(other_orders(&[0, 1, 0]), (expected, true));
    }

    #[test]
    fn six_steps_get_every_order_and_seven_get_a_few() {
        let (orders, is_complete) = other_orders(&[0; 6]);
        assert_eq!((orders.len(), is_complete), (719, true));

        let (orders, is_complete) = other_orders(&[0; 7]);
        assert_eq!((orders.len(), is_complete), (13, false));
        assert_eq!(orders[0], Order(vec![6, 5, 4, 3, 2, 1, 0]));
    }
}
