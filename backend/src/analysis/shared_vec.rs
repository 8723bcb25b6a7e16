//! A vector whose copies share what they have in common: a persistent radix tree.
//!
//! A copy is free, and a write copies only the path from the root to one leaf. A merge or a
//! comparison skips every subtree that both sides share. A subtree of default values is left out,
//! so equal vectors have the same shape.
//!
//! ```text
//!  a            b = a, and then b[20] = 7
//!  ├─ 0..16  ←──┤
//!  ├─ 16..32    ├─ 16..32, a new leaf
//!  └─ 32..48 ←──┘
//! ```

use std::rc::Rc;

use smallvec::SmallVec;

const FAN_BITS: u32 = 4;
const FAN: usize = 1 << FAN_BITS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct SharedVec<T: Eq> {
    /// The number of index bits below the root's.
    shift: u32,
    root: Link<T>,
}

/// `Rc` compares addresses before contents, given `Eq`.
type Link<T> = Option<Rc<Node<T>>>;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Node<T: Eq> {
    Leaf([T; FAN]),
    Branch([Link<T>; FAN]),
}

/// The set operation that a merge resembles, with default values as the absent ones.
#[derive(Clone, Copy)]
pub(super) enum Merge {
    Union,
    Intersection,
    Difference,
}

impl<T: Copy + Default + Eq> SharedVec<T> {
    /// At least `len` default values.
    pub(super) fn new(len: usize) -> Self {
        Self {
            shift: (len.max(2) - 1).ilog2() / FAN_BITS * FAN_BITS,
            root: None,
        }
    }

    pub(super) fn is_all_default(&self) -> bool {
        self.root.is_none()
    }

    pub(super) fn get(&self, index: usize) -> T {
        if index >> self.shift >= FAN {
            return T::default();
        }

        let mut link = &self.root;
        let mut shift = self.shift;
        loop {
            match link.as_deref() {
                None => return T::default(),
                Some(Node::Leaf(values)) => return values[index % FAN],
                Some(Node::Branch(children)) => link = &children[(index >> shift) % FAN],
            }
            shift -= FAN_BITS;
        }
    }

    pub(super) fn update(&mut self, index: usize, change: impl FnOnce(T) -> T) {
        let old = self.get(index);
        let new = change(old);
        if new != old {
            assert!(
                index >> self.shift < FAN,
                "index {index} is beyond the vector"
            );
            set(&mut self.root, self.shift, index, new);
        }
    }

    /// Combines the values at each index.
    /// `kind` tells what `combine` makes of equal and of default values.
    pub(super) fn merge(&mut self, other: &Self, kind: Merge, combine: impl Fn(T, T) -> T + Copy) {
        debug_assert_eq!(self.shift, other.shift);
        self.root = merged(&self.root, &other.root, kind, combine);
    }

    /// The values that are not the default, with their indices, in order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, T)> {
        let root = self.root.as_deref().map(|node| Subtree { node, prefix: 0 });
        let leaves = Leaves(SmallVec::from_iter(root));

        let entries = leaves.flat_map(|(first, values)| (first..).zip(values.iter().copied()));
        entries.filter(|&(_, value)| value != T::default())
    }
}

/// Walks the tree from the left, with a stack of the subtrees that are still to come.
struct Leaves<'a, T: Eq>(SmallVec<[Subtree<'a, T>; 4]>);

struct Subtree<'a, T: Eq> {
    node: &'a Node<T>,
    /// The digits that the indices of all its values start with.
    prefix: usize,
}

impl<'a, T: Eq> Iterator for Leaves<'a, T> {
    /// The index of a leaf's first value, and its values.
    type Item = (usize, &'a [T; FAN]);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let Subtree { node, prefix } = self.0.pop()?;
            let children = match node {
                Node::Leaf(values) => return Some((prefix * FAN, values)),
                Node::Branch(children) => children,
            };

            for (digit, child) in children.iter().enumerate().rev() {
                if let Some(node) = child {
                    self.0.push(Subtree {
                        node,
                        prefix: prefix * FAN + digit,
                    });
                }
            }
        }
    }
}

impl<T: Copy + Default + Eq> Node<T> {
    fn is_all_default(&self) -> bool {
        match self {
            Self::Leaf(values) => *values == [T::default(); FAN],
            Self::Branch(children) => children.iter().all(Option::is_none),
        }
    }

    /// Equality that looks no deeper than this node.
    fn is_copy_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Branch(a), Self::Branch(b)) => a
                .iter()
                .zip(b)
                .all(|(a, b)| a.as_ref().map(Rc::as_ptr) == b.as_ref().map(Rc::as_ptr)),
            _ => self == other,
        }
    }
}

fn set<T: Copy + Default + Eq>(link: &mut Link<T>, shift: u32, index: usize, value: T) {
    let blank = || {
        if shift == 0 {
            Node::Leaf([T::default(); FAN])
        } else {
            Node::Branch(Default::default())
        }
    };
    let node = Rc::make_mut(link.get_or_insert_with(|| Rc::new(blank())));

    match node {
        Node::Leaf(values) => values[index % FAN] = value,
        Node::Branch(children) => set(
            &mut children[(index >> shift) % FAN],
            shift - FAN_BITS,
            index,
            value,
        ),
    }

    if value == T::default() && node.is_all_default() {
        *link = None;
    }
}

/// The merge of two subtrees. It shares one of them if it can.
fn merged<T: Copy + Default + Eq>(
    a: &Link<T>,
    b: &Link<T>,
    kind: Merge,
    combine: impl Fn(T, T) -> T + Copy,
) -> Link<T> {
    let (left, right) = match (a, b, kind) {
        (None, _, Merge::Union) => return b.clone(),
        (None, _, _) | (_, None, Merge::Intersection) => return None,
        (_, None, _) => return a.clone(),
        (Some(left), Some(right), _) => (left, right),
    };
    if Rc::ptr_eq(left, right) {
        return if matches!(kind, Merge::Difference) {
            None
        } else {
            a.clone()
        };
    }

    let node = match (&**left, &**right) {
        (Node::Leaf(a), Node::Leaf(b)) => {
            Node::Leaf(std::array::from_fn(|at| combine(a[at], b[at])))
        }
        (Node::Branch(a), Node::Branch(b)) => Node::Branch(std::array::from_fn(|at| {
            merged(&a[at], &b[at], kind, combine)
        })),
        _ => unreachable!("vectors of one length have one height"),
    };

    match [left, right].into_iter().find(|side| node.is_copy_of(side)) {
        Some(side) => Some(side.clone()),
        None => (!node.is_all_default()).then(|| Rc::new(node)),
    }
}
