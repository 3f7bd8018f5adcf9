//! The id of a joint.

use slotmap::{Key, KeyData};

slotmap::new_key_type! {
    /// Names a joint. It goes stale when the joint is removed or breaks, and the default names none.
    pub struct JointId;
}

impl JointId {
    /// Returns the id as one number, for another language or a message. [`from_bits`](Self::from_bits) undoes it.
    ///
    /// It is never 0, so 0 is free to mean "no joint" there.
    pub fn to_bits(self) -> u64 {
        self.data().as_ffi()
    }

    /// Returns the id that gave these bits. Any other number gives an id that is safe to use, and may name any joint or none.
    pub fn from_bits(bits: u64) -> Self {
        KeyData::from_ffi(bits).into()
    }

    /// Slots count from 1 and versions are odd, as those of bodies are.
    pub(crate) fn new(slot: u32, version: u32) -> Self {
        Self::from_bits(u64::from(version) << 32 | u64::from(slot))
    }

    pub(crate) fn slot(self) -> u32 {
        self.to_bits() as u32
    }

    pub(crate) fn version(self) -> u32 {
        (self.to_bits() >> 32) as u32
    }
}
