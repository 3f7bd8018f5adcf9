//! A running hash that is the same on every platform, which the standard library's is not.
//!
//! Each word is scrambled by SplitMix64's output function, and then folded into the state. Both steps are bijections, so
//! changing one word always changes the result.

use glam::Vec2;

use crate::base::BodyId;

/// 2^64 over the golden ratio, which is odd.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Default)]
pub(crate) struct Checksum(u64);

impl Checksum {
    #[inline]
    pub fn add(&mut self, value: impl Summand) {
        value.add_to(self);
    }

    /// Adds each value, and how many there were.
    #[inline]
    pub fn add_all(&mut self, values: impl IntoIterator<Item: Summand>) {
        let mut count = 0_u64;
        values.into_iter().for_each(|value| {
            self.add(value);
            count += 1;
        });
        self.add(count);
    }

    pub fn finish(self) -> u64 {
        scramble(self.0)
    }
}

#[inline]
fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(GOLDEN);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// A value that adds all its bits to a checksum.
pub(crate) trait Summand {
    fn add_to(self, sum: &mut Checksum);
}

impl Summand for u64 {
    #[inline]
    fn add_to(self, sum: &mut Checksum) {
        // A product carries only upward, so the rotation brings the high bits down again.
        sum.0 = (sum.0.rotate_left(32) ^ scramble(self)).wrapping_mul(GOLDEN);
    }
}

impl Summand for u32 {
    #[inline]
    fn add_to(self, sum: &mut Checksum) {
        sum.add(u64::from(self));
    }
}

impl Summand for f32 {
    #[inline]
    fn add_to(self, sum: &mut Checksum) {
        sum.add(self.to_bits());
    }
}

impl Summand for Vec2 {
    #[inline]
    fn add_to(self, sum: &mut Checksum) {
        sum.add(u64::from(self.x.to_bits()) << 32 | u64::from(self.y.to_bits()));
    }
}

impl Summand for BodyId {
    #[inline]
    fn add_to(self, sum: &mut Checksum) {
        sum.add(self.to_bits());
    }
}

impl<T: Summand> Summand for Option<T> {
    #[inline]
    fn add_to(self, sum: &mut Checksum) {
        sum.add(u32::from(self.is_some()));
        self.into_iter().for_each(|value| sum.add(value));
    }
}

impl<T: Summand, const N: usize> Summand for [T; N] {
    #[inline]
    fn add_to(self, sum: &mut Checksum) {
        self.into_iter().for_each(|value| sum.add(value));
    }
}

impl<A: Summand, B: Summand> Summand for (A, B) {
    #[inline]
    fn add_to(self, sum: &mut Checksum) {
        sum.add(self.0);
        sum.add(self.1);
    }
}
