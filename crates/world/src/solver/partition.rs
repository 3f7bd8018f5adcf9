//! Union-find, which groups bodies into islands.

/// Disjoint sets of the numbers below some count. Each set is named by its lowest member.
#[derive(Default)]
pub(super) struct Partition {
    parents: Vec<u32>,
}

impl Partition {
    pub fn clear(&mut self) {
        self.parents.clear();
    }

    /// Adds the next number, in a set of its own, and returns it.
    #[inline]
    pub fn push(&mut self) -> u32 {
        let member = self.parents.len() as u32;
        self.parents.push(member);
        member
    }

    #[inline]
    pub fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [self.root(a), self.root(b)];
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// Numbers the sets in order, and returns how many there are and each member's. No more may be joined afterwards.
    pub fn number_sets(&mut self) -> (usize, &[u32]) {
        let mut count = 0;
        for member in 0..self.parents.len() {
            // A parent is lower than its child, so it already holds its set's number.
            let parent = self.parents[member] as usize;
            self.parents[member] = if parent == member { count } else { self.parents[parent] };
            count += u32::from(parent == member);
        }
        (count as usize, &self.parents)
    }

    #[inline]
    fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }
}
