//! Remembers what the seam filter has learned about a piece.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// A value that holds for one view of a surface. Views are numbered from 1.
///
/// One thread uses it. It is not a `Cell` only because a world keeps the pieces' buffer, and must be `Sync`.
#[derive(Default)]
pub(super) struct Memo {
    view: AtomicU32,
    value: AtomicU32,
}

impl Memo {
    pub fn get_or(&self, view: u32, find: impl FnOnce() -> u32) -> u32 {
        if self.view.load(Relaxed) != view {
            self.value.store(find(), Relaxed);
            self.view.store(view, Relaxed);
        }
        self.value.load(Relaxed)
    }
}
