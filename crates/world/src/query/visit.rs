//! What the rest of the crate asks of the index. It is never stale, whatever has changed the bodies.

#![allow(dead_code, reason = "the mover and the response call these")]

use crate::World;
use crate::broad::Bounds;
use crate::store::Bodies;

impl Bodies {
    /// Visits, in any order, the slot of each body whose bounds meet `bounds`.
    pub(crate) fn visit_bounds(&self, bounds: Bounds, visit: impl FnMut(u32)) {
        let meets = |[min_x, min_y, max_x, max_y]: Bounds| {
            min_x <= bounds[2] && bounds[0] <= max_x && min_y <= bounds[3] && bounds[1] <= max_y
        };
        (0..self.slot_count() as u32)
            .filter(|&slot| self.is_occupied(slot) && meets(self.items().bounds(slot)))
            .for_each(visit);
    }

    /// Is [`visit_bounds`](Self::visit_bounds) for the fixed bodies alone. It never indexes the others.
    pub(crate) fn visit_fixed_bounds(&self, bounds: Bounds, mut visit: impl FnMut(u32)) {
        self.visit_bounds(bounds, |slot| {
            if self.filter(slot).fixed {
                visit(slot);
            }
        });
    }
}

impl World {
    /// Visits, in any order, the slot of each body whose bounds meet `bounds`.
    pub(crate) fn visit_bounds(&self, bounds: Bounds, visit: impl FnMut(u32)) {
        self.bodies.visit_bounds(bounds, visit);
    }
}
