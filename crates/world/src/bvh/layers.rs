//! What a node knows of the filters of the bodies below it.
//!
//! A union of filters can pass where each of them fails, so a tree numbers its `(member, mask)` values, and a node has
//! a bit for each one below it.

use smallvec::SmallVec;

use crate::base::Filter;

/// One for each bit of [`Summary::values`].
const MOST_VALUES: usize = u64::BITS as usize;

/// Stands for the filters of some bodies.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Summary {
    /// A bit for each of their values in the tree's [`Layers`].
    pub values: u64,
    /// All their layers, which still tells bodies apart when they share the last value.
    pub member: u64,
    /// The group that they all share, or 0.
    pub group: u32,
    /// Whether all are fixed.
    pub fixed: bool,
}

impl Summary {
    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        let group = if self.group == other.group { self.group } else { 0 };
        Self {
            values: self.values | other.values,
            member: self.member | other.member,
            group,
            fixed: self.fixed & other.fixed,
        }
    }
}

/// The `(member, mask)` values that have entered a tree since it was built. The last is a union of all that find no room.
#[derive(Clone, Default)]
pub(super) struct Layers(SmallVec<[(u64, u64); MOST_VALUES]>);

impl Layers {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns the summary of one body, and numbers its value if that is new.
    #[inline]
    pub fn enter(&mut self, &Filter { member, mask, group, fixed }: &Filter) -> Summary {
        let number = self.0.iter().position(|&value| value == (member, mask)).unwrap_or_else(|| {
            match self.0.get_mut(MOST_VALUES - 1) {
                Some(last) => *last = (last.0 | member, last.1 | mask),
                None => self.0.push((member, mask)),
            }
            self.0.len() - 1
        });
        Summary { values: 1 << number, member, group, fixed }
    }

    /// Returns whether any of the values is `wanted`.
    #[inline]
    pub fn any(&self, wanted: impl Fn(&Filter) -> bool) -> bool {
        self.0.iter().any(|&(member, mask)| wanted(&Filter { member, mask, ..Filter::DEFAULT }))
    }

    /// Returns a test of whether a summary may stand for a body that is `wanted`.
    #[inline(always)]
    pub fn sieve(&self, wanted: &impl Fn(&Filter) -> bool) -> impl Fn(Summary) -> bool {
        let is_wanted = |&(member, mask): &(u64, u64)| wanted(&Filter { member, mask, ..Filter::DEFAULT });
        let passing = self.0.iter().rev().fold(0, |bits, value| bits << 1 | u64::from(is_wanted(value)));
        move |Summary { values, member, group, fixed }| {
            (values & passing != 0) & wanted(&Filter { member, group, fixed, ..Filter::DEFAULT })
        }
    }
}
