//! A partition of the numbers `0..n` into groups that can be split (Valmari and Lehtinen, 2008).
//!
//! ```text
//! mark 2 and 0, then split:   [0 1 2 3 4]  ->  [2 0 | 1 3 4]
//! ```
//!
//! The members of a group stand side by side in one array, with the marked ones first. So a split
//! takes a time in step with the number of marks, however large the group is.

pub(super) struct Partition {
    members: Vec<usize>,
    /// For each number, its index in `members`.
    place: Vec<usize>,
    /// For each number, its index in `groups`.
    group_of: Vec<usize>,
    groups: Vec<Group>,
    /// The groups that have a marked member.
    touched: Vec<usize>,
}

/// Indices into [`Partition::members`].
struct Group {
    start: usize,
    first_unmarked: usize,
    end: usize,
}

/// The smaller half of the group `old` has become the group `new`.
pub(super) struct Halves {
    pub(super) old: usize,
    pub(super) new: usize,
}

impl Partition {
    /// Numbers with equal keys start in one group.
    pub(super) fn by_key<Key: Ord>(count: usize, key: impl Fn(usize) -> Key) -> Self {
        let mut members: Vec<_> = (0..count).collect();
        members.sort_by_key(|&member| key(member));

        let mut place = vec![0; count];
        let mut group_of = vec![0; count];
        let mut groups = Vec::new();
        let mut start = 0;
        for group in members.chunk_by(|&one, &next| key(one) == key(next)) {
            for (index, &member) in group.iter().enumerate() {
                place[member] = start + index;
                group_of[member] = groups.len();
            }
            groups.push(Group::new(start, start + group.len()));
            start += group.len();
        }

        Self {
            members,
            place,
            group_of,
            groups,
            touched: Vec::new(),
        }
    }

    pub(super) fn group_count(&self) -> usize {
        self.groups.len()
    }

    pub(super) fn group_of(&self, member: usize) -> usize {
        self.group_of[member]
    }

    pub(super) fn members(&self, group: usize) -> &[usize] {
        let Group { start, end, .. } = self.groups[group];
        &self.members[start..end]
    }

    /// `member` is not marked yet.
    pub(super) fn mark(&mut self, member: usize) {
        let group = &mut self.groups[self.group_of[member]];
        if group.first_unmarked == group.start {
            self.touched.push(self.group_of[member]);
        }

        let displaced = self.members[group.first_unmarked];
        self.members.swap(self.place[member], group.first_unmarked);
        self.place.swap(member, displaced);
        group.first_unmarked += 1;
    }

    /// Separates the marked members of each group from the others, and clears the marks.
    pub(super) fn split(&mut self) -> Vec<Halves> {
        let mut splits = Vec::new();
        for old in std::mem::take(&mut self.touched) {
            let group = &self.groups[old];
            let mut smaller = Group::new(group.start, group.first_unmarked);
            let mut larger = Group::new(group.first_unmarked, group.end);
            if smaller.len() > larger.len() {
                std::mem::swap(&mut smaller, &mut larger);
            }

            self.groups[old] = larger;
            if smaller.len() > 0 {
                let new = self.groups.len();
                for &member in &self.members[smaller.start..smaller.end] {
                    self.group_of[member] = new;
                }
                self.groups.push(smaller);
                splits.push(Halves { old, new });
            }
        }
        splits
    }
}

impl Group {
    fn new(start: usize, end: usize) -> Self {
        Self {
            start,
            first_unmarked: start,
            end,
        }
    }

    fn len(&self) -> usize {
        self.end - self.start
    }
}

#[cfg(test)]
mod tests {
    use super::Partition;

    #[test]
    fn the_smaller_half_is_the_new_group() {
        let mut partition = Partition::by_key(6, |member| member == 5);
        for member in [2, 0, 4, 5] {
            partition.mark(member);
        }

        assert_eq!(partition.split().len(), 1);
        let groups: Vec<_> = (0..6).map(|member| partition.group_of(member)).collect();
        assert_eq!(groups, [0, 2, 0, 2, 0, 1]);
    }
}
