//! Many rays at once.

use jostle_narrow::Ray;

use super::Query;
use super::found::{CastHit, Found};
use crate::bodies::BodyRef;

impl<F: Fn(BodyRef<'_>) -> bool> Query<'_, F> {
    /// Yields what [`ray`](Self::ray) returns for each ray, to the bit and in the same order.
    pub fn rays(&self, rays: &[Ray]) -> Found<Option<CastHit>> {
        Found::new(rays.iter().map(|&ray| self.ray(ray)).collect())
    }
}
