//! Which pairs of bodies count.

/// All that decides whether a body may meet another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Filter {
    pub member: u64,
    pub mask: u64,
    pub group: u32,
    pub fixed: bool,
}

impl Filter {
    pub const DEFAULT: Self = Self { member: 1, mask: u64::MAX, group: 0, fixed: false };
    /// Meets nothing. A union with it leaves the other filter as it is, except that the group is lost.
    pub const NOBODY: Self = Self { member: 0, mask: 0, group: 0, fixed: true };

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        (self.member & other.mask != 0)
            & (other.member & self.mask != 0)
            & !(self.fixed & other.fixed)
            & ((self.group == 0) | (self.group != other.group))
    }

    /// Returns a filter that meets whatever either of these meets.
    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            member: self.member | other.member,
            mask: self.mask | other.mask,
            group: if self.group == other.group { self.group } else { 0 },
            fixed: self.fixed & other.fixed,
        }
    }

    /// Whether the body can rule a pair out. Among bodies that cannot, no pair needs checking.
    pub fn is_picky(&self) -> bool {
        self.member == 0 || self.mask != u64::MAX || self.group != 0
    }
}
