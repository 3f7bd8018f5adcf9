//! Finds the solids whose paths since the last step pass through a box.
//!
//! The index exists only from a rider's move to the end of the next step. Until it is worth a tree it is a plain list,
//! and without it a search looks at every body that has changed. No result depends on which.

use glam::Vec2;
use jostle_narrow::internal::least;

use super::Scene;
use crate::base::{Aabb, Filter, Slot, aabb, work};
use crate::bodies::Bodies;
use crate::bvh::{Entry, Inside, Tree};

/// Putting a box in a tree takes about as long as testing this many in a list.
const BUILDING_COST: usize = 32;

#[derive(Default)]
pub(super) struct Trails {
    is_kept: bool,
    /// The bodies that have been edited since it last caught up.
    dirty: Vec<Slot>,
    /// Every solid that has had a path. The tree holds the first of them, and `loose` the others.
    slots: Vec<Slot>,
    tree: Tree<1>,
    loose: Vec<Entry<1>>,
    /// How many loose boxes have been tested since the tree was built.
    debt: usize,
}

impl Clone for Trails {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.stop();
    }
}

impl Trails {
    #[inline(always)]
    pub fn is_kept(&self) -> bool {
        self.is_kept
    }

    pub fn stop(&mut self) {
        self.is_kept = false;
    }

    #[inline]
    pub fn note(&mut self, slot: Slot, slot_count: usize) {
        if self.is_kept {
            self.dirty.push(slot);
            // Starting afresh is then quicker, and the list stays bounded.
            self.is_kept = self.dirty.len() <= slot_count;
        }
    }

    fn catch_up(&mut self, bodies: &Bodies) {
        if !self.is_kept {
            self.dirty.clear();
            self.dirty.extend(bodies.changed.iter().filter(|&slot| has_trail(bodies, slot)));
            self.slots.clear();
            self.loose.clear();
            self.tree.build(&mut [], &|slot| bodies.filter(slot));
            self.debt = 0;
            self.is_kept = true;
        }
        let entry = |slot| Entry::leaf(slot, [aabb::padded(trail(bodies, slot))]);
        for slot in self.dirty.drain(..).filter(|&slot| has_trail(bodies, slot)) {
            self.slots.push(slot);
            self.loose.push(entry(slot));
        }
        self.debt += self.loose.len();
        if self.debt > BUILDING_COST * self.slots.len() {
            self.slots.sort_unstable();
            self.slots.dedup();
            self.slots.retain(|&slot| has_trail(bodies, slot));
            self.loose.clear();
            self.loose.extend(self.slots.iter().map(|&slot| entry(slot)));
            self.tree.build(&mut self.loose, &|slot| bodies.filter(slot));
            self.loose.clear();
            self.debt = 0;
        }
    }
}

impl Scene {
    /// Replaces the last step's paths by those of a saved world.
    #[cfg(feature = "serde")]
    pub fn restore_last_paths(&mut self, starts: &[(Slot, (Vec2, f32))], placed: &[Slot]) {
        self.bodies.restore_last_paths(starts, placed);
    }

    /// Makes the next [`visit_trails`](Self::visit_trails) quick.
    pub fn index_trails(&mut self) {
        self.trails.catch_up(&self.bodies);
    }

    /// Visits each pusher whose path meets `bounds`, and that `filter` meets: in any order, and perhaps more than once.
    pub fn visit_trails(&self, bounds: Aabb, filter: &Filter, mut visit: impl FnMut(Slot)) {
        let trails = &self.trails;
        let mut check = |slot: Slot| {
            work::count(|work| work.boxes_compared += 1);
            if has_trail(self, slot)
                && filter.meets(self.filter(slot))
                && self.wrap().overlap(bounds, trail(self, slot))
            {
                visit(slot);
            }
        };
        if !trails.is_kept {
            return self.changed.iter().for_each(check);
        }
        work::count(|work| work.boxes_compared += trails.loose.len());
        trails.dirty.iter().copied().for_each(&mut check);
        trails
            .loose
            .iter()
            .filter(|entry| self.wrap().overlap(bounds, entry.boxes[0]))
            .for_each(|entry| check(entry.slot()));
        let wanted = |other: &Filter| filter.meets(other);
        let search = |view| {
            trails.tree.each(&Inside::new(view), &wanted, &mut |slots| slots.iter().copied().for_each(&mut check));
        };
        self.wrap().each_view(bounds, || trails.tree.hull(), search);
    }
}

fn has_trail(bodies: &Bodies, slot: Slot) -> bool {
    bodies.is_pusher(slot) && bodies.has_path(slot)
}

fn trail(bodies: &Bodies, slot: Slot) -> Aabb {
    trail_from(bodies, slot, (bodies.start(slot), bodies.start_angle(slot)))
}

/// Returns a box that holds a body all the way from a position and an angle to where it is.
pub(crate) fn trail_from(bodies: &Bodies, slot: Slot, (position, angle): (Vec2, f32)) -> Aabb {
    let position = bodies.wrap().nearest_image(position, bodies.position(slot));
    let bounds = aabb::union(bodies.bounds_at(slot, position), bodies.bounds_at(slot, bodies.position(slot)));
    let turn = (f64::from(bodies.motion(slot).angle) - f64::from(angle)).abs();
    if turn == 0.0 {
        return bounds;
    }
    let [min_x, min_y, max_x, max_y] = bodies.bounds_at(slot, Vec2::ZERO);
    let radius = Vec2::new(min_x, min_y).abs().max(Vec2::new(max_x, max_y).abs()).as_dvec2().length();
    // No point goes further than its arc, or than across its circle.
    aabb::grown(bounds, (radius * least(turn, 2.0)) as f32)
}
