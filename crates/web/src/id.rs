//! Ids as JavaScript numbers, which hold fewer bits than an id has.
//!
//! A number has the slot in its low 24 bits, and above them the low 28 bits of how often that slot has been reused.
//! The 3 bits that it lacks are found by trying each value, and the first is right for a slot's first 2^28 bodies.

use jostle::{BodyId, JointId, World};

use crate::error::{Error, Result};

/// WebAssembly's 4 GB are full before there are this many bodies.
const SLOT_BITS: u32 = 24;
/// What is left of the 52 bits in a double's fraction.
const REUSE_BITS: u32 = 52 - SLOT_BITS;
const MAX_SLOT: u64 = (1 << SLOT_BITS) - 1;
/// Adding this to a whole number below it leaves that number in the fraction's bits. It vectorizes, and a cast does not.
const SHIFT: f64 = (1u64 << 52) as f64;

pub trait Id: Copy {
    const NOUN: &str;
    /// Joints are negative, so that one kind of id never names a thing of the other kind.
    const SIGN: f64;

    fn bits(self) -> u64;
    fn with_bits(bits: u64) -> Self;
    fn is_in(self, world: &World) -> bool;

    fn number(self) -> f64 {
        // Versions are odd, so their lowest bit tells nothing.
        let reuses = self.bits() >> 33 & ((1 << REUSE_BITS) - 1);
        Self::SIGN * (f64::from_bits(SHIFT.to_bits() | reuses << SLOT_BITS | self.bits() & MAX_SLOT) - SHIFT)
    }

    /// Returns the first of the [`candidates`](Self::candidates), for a number whose size [`is_possible`].
    fn likeliest(number: f64) -> Self {
        let packed = (Self::SIGN * number + SHIFT).to_bits() ^ SHIFT.to_bits();
        Self::with_bits((packed >> SLOT_BITS) << 33 | packed & MAX_SLOT)
    }

    /// Yields every id that has this number.
    fn candidates(number: f64) -> impl Iterator<Item = Self> {
        let count = if is_possible(Self::SIGN * number) { 1 << (31 - REUSE_BITS) } else { 0 };
        (0..count).map(move |high: u64| Self::with_bits(Self::likeliest(number).bits() | high << (33 + REUSE_BITS)))
    }

    fn find(world: &World, number: f64) -> Option<Self> {
        Self::candidates(number).find(|id| id.is_in(world))
    }

    fn require(world: &World, number: f64) -> Result<Self> {
        Self::find(world, number).ok_or_else(|| Self::stale(number))
    }

    fn stale(number: f64) -> Error {
        Error(format!("no {} has the id {number}; it was removed, or belongs to another world", Self::NOUN))
    }

    fn has_number(self) -> bool {
        self.bits() & u64::from(u32::MAX) <= MAX_SLOT
    }
}

pub fn is_possible(number: f64) -> bool {
    (0.0..SHIFT).contains(&number) & (number + SHIFT - SHIFT == number)
}

impl Id for BodyId {
    const NOUN: &str = "body";
    const SIGN: f64 = 1.0;

    fn bits(self) -> u64 {
        self.to_bits()
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn is_in(self, world: &World) -> bool {
        world.contains(self)
    }
}

impl Id for JointId {
    const NOUN: &str = "joint";
    const SIGN: f64 = -1.0;

    fn bits(self) -> u64 {
        self.to_bits()
    }

    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn is_in(self, world: &World) -> bool {
        world.joint(self).is_some()
    }
}
