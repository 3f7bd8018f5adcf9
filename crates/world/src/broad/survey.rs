//! A search for pairs outside a step, which remembers no body from one call to the next.

use super::{NearPairs, Overflow, PairFinder, Request};

/// A finder that never settles, so that no body is still or on a path and all are searched for.
#[derive(Default)]
pub(crate) struct Survey(PairFinder);

impl Survey {
    /// Returns the pairs that count and whose boxes meet, perhaps with some others, and how many that makes.
    ///
    /// It fails exactly if more boxes meet than the limit on near pairs.
    pub fn find(&mut self, request: &Request<'_>) -> Result<(NearPairs<'_>, usize), Overflow> {
        let limit = request.max_near_pairs();
        // The quick search may overcount, so only an exact one can refuse.
        let count = self.0.search(request, limit, false).or_else(|_| self.0.search(request, limit, true))?;
        Ok((self.0.near_pairs(request.width), count))
    }
}
