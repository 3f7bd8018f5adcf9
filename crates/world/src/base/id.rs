//! Ids, and the slots and versions that they are made of.

use slotmap::{Key, KeyData};

slotmap::new_key_type! {
    /// Names a body in its world. Once the body is removed, the id names nothing.
    ///
    /// It is a slotmap key, so a `slotmap::SecondaryMap` can hold your own data for each body.
    pub struct BodyId;
}

impl BodyId {
    /// Returns the id as a number, for another language or a message. [`from_bits`](Self::from_bits) undoes it.
    ///
    /// It is never 0, so 0 is free to mean "no body" there.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.data().as_ffi()
    }

    /// Returns the id that gave these bits. Any other number gives an id that is safe to use, and may name any body or none.
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        KeyData::from_ffi(bits).into()
    }
}

/// A body's place in the slotmap, and so in every column. Ids sort as their slots do.
pub(crate) type Slot = u32;

/// The grid keeps two flags in the top bits of a slot, and slotmap never uses slot 0.
pub(crate) const MAX_BODIES: usize = (1 << 30) - 1;
/// The version of an empty slot. slotmap's keys all have odd ones.
pub(crate) const NO_VERSION: u32 = 0;
/// A page holds the pairs whose first body is in one run of 2^14 slots. The work for so many fits in a core's own
/// cache, and pages can be filled at the same time.
pub(crate) const PAGE_BITS: u32 = 14;

#[inline(always)]
pub(crate) fn slot_of(id: BodyId) -> Slot {
    id.to_bits() as u32
}

#[inline(always)]
pub(crate) fn version_of(id: BodyId) -> u32 {
    (id.to_bits() >> 32) as u32
}

#[inline(always)]
pub(crate) fn id_from(slot: Slot, version: u32) -> BodyId {
    BodyId::from_bits(u64::from(version) << 32 | u64::from(slot))
}
