//! Counts of work done, so that tests can assert a cost without a clock. They compile to nothing in a user's build.

/// The work that one thread has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "_instrument"), allow(dead_code))]
pub struct Work {
    /// Pairs that a broad phase formed, those that it then dropped included.
    pub pairs_formed: usize,
    /// Boxes that a grid or a strip compared.
    pub boxes_compared: usize,
    /// Nodes of a tree that were searched or built.
    pub nodes_visited: usize,
    /// Exact tests of shapes or of their parts.
    pub parts_tested: usize,
    /// Pairs that came from the kept list.
    pub pairs_kept: usize,
    /// Bodies that were off their predicted paths.
    pub escapes: usize,
    /// Kept lists that were given up, in use or half built.
    pub lists_abandoned: usize,
    /// Bodies that were entered in a grid or its like.
    pub bodies_indexed: usize,
    /// Constraints that the solver updated, once for each pass.
    pub constraints_solved: usize,
}

#[cfg(feature = "_instrument")]
thread_local! {
    static WORK: std::cell::Cell<Option<Work>> = const { std::cell::Cell::new(None) };
}

/// Adds to the counters, if [`measure`] is running.
#[inline(always)]
pub(crate) fn count(_add: impl FnOnce(&mut Work)) {
    #[cfg(feature = "_instrument")]
    if let Some(mut work) = WORK.get() {
        _add(&mut work);
        WORK.set(Some(work));
    }
}

/// Returns the work that `calls` does. Meanwhile steps stay on this thread.
#[cfg(feature = "_instrument")]
pub fn measure(calls: impl FnOnce()) -> Work {
    WORK.set(Some(Work::default()));
    calls();
    WORK.take().unwrap_or_default()
}
