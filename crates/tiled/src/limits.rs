//! Caps on what a map may ask for. Compression, templates and tiles each let a small file describe a huge level.

use crate::error::{Error, Result};

/// Elements within elements. It is `serde_json`'s own limit, and keeps recursion within any thread's stack.
pub const MAX_DEPTH: usize = 128;
/// The bytes in a layer's path, which repeats the name of every group around it.
pub const MAX_PATH: usize = 1024;

/// All files of one map together: room for [`CELLS`] as CSV.
pub const BYTES: Budget = Budget::new(1 << 28, "bytes");
/// Eight layers of 2048 by 2048.
pub const CELLS: Budget = Budget::new(1 << 25, "cells");
/// One full layer of that size.
pub const BODIES: Budget = Budget::new(1 << 22, "bodies");
/// Two for each of [`BODIES`]. The cells that hold one tile share its corners.
pub const CORNERS: Budget = Budget::new(1 << 23, "corners");

/// Counts something up to a limit.
pub struct Budget {
    limit: u64,
    spent: u64,
    unit: &'static str,
}

impl Budget {
    const fn new(limit: u64, unit: &'static str) -> Self {
        Self { limit, spent: 0, unit }
    }

    pub const fn limit(&self) -> u64 {
        self.limit
    }

    pub fn spend(&mut self, amount: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(amount);
        if self.spent > self.limit {
            return Err(Error(format!("the map has more than the limit of {} {}", self.limit, self.unit)));
        }
        Ok(())
    }
}
