//! A search for pairs outside a step, which remembers no body from one call to the next.

use super::{NearPairs, Overflow, PairFinder, Request, SearchScratch};

/// A finder that never settles, so that no body is still or on a path and all are searched for.
#[derive(Default)]
pub(crate) struct Survey {
    finder: PairFinder,
    scratch: SearchScratch,
}

impl Survey {
    /// Returns the pairs that count and whose boxes meet, perhaps with some others, and how many that makes.
    ///
    /// It fails exactly if more boxes meet than the limit on near pairs.
    pub fn find(&mut self, request: &Request<'_>) -> Result<(NearPairs<'_>, usize), Overflow> {
        let Self { finder, scratch } = self;
        let limit = request.max_near_pairs();
        // The quick search may overcount, so only an exact one can refuse.
        let count =
            finder.search(request, limit, false, scratch).or_else(|_| finder.search(request, limit, true, scratch))?;
        Ok((finder.near_pairs(scratch, request.width), count))
    }
}
