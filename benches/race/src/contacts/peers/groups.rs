//! The scene as a user would sort it for an index that knows no layers or fixed bodies.

use super::convex::{self, Convex};
use super::solid::{Bounds, Solid, collide};
use super::{broccoli, require_fast_box2d};
use crate::engine::{Tally, needs_box2d};
use jostle_scenes::{Item, Scene};
use std::hint::black_box;

/// The scene split up, so that a peer skips the pairs that cannot count or cannot have changed.
pub struct Groups {
    pub solids: Vec<Solid>,
    /// Each body's shape, or nothing unless Box2D's tests are used.
    convexes: Vec<Convex>,
    /// Each body's bounds about its position, or nothing where the solids tell them.
    local_bounds: Vec<Bounds>,
    /// The moving bodies that go into the per-frame index.
    pub indexed: Vec<u32>,
    /// Whether two indexed bodies can be a pair.
    pub mutual: bool,
    /// Bodies that never move, fixed or free: indexed once, and met only by `indexed`.
    pub still: Vec<u32>,
    /// The pairs and depths of the contacts among the still bodies, found once.
    kept: Vec<([u32; 2], f32)>,
    /// Moving bodies that meet only `indexed`: they query it, and are never indexed.
    pub probes: Vec<u32>,
    /// Each body's member and mask, or nothing where the groups already say which pairs count.
    layers: Vec<[u64; 2]>,
}

pub fn is_still(item: &Item) -> bool {
    !item.moves() && item.spin == 0.0
}

impl Groups {
    /// Uses Box2D's tests only on a scene with shapes that the scalar test lacks.
    pub fn new(items: &[Item]) -> Self {
        Self::sort(items, items.iter().any(needs_box2d))
    }

    pub fn with_box2d_tests(items: &[Item]) -> Self {
        Self::sort(items, true)
    }

    fn sort(items: &[Item], use_box2d: bool) -> Self {
        require_fast_box2d();
        let those = |keep: &dyn Fn(&Item) -> bool| -> Vec<u32> {
            (0..items.len() as u32).filter(|&i| keep(&items[i as usize])).collect()
        };
        let layers = |item: &Item| [item.member, item.mask];
        let mut teams: Vec<_> = items.iter().map(layers).collect();
        teams.sort_unstable();
        teams.dedup();
        let meet = |a: &[u64; 2], b: &[u64; 2]| a[0] & b[1] != 0 && b[0] & a[1] != 0;
        // Of two teams that meet only each other, the smaller is indexed.
        let smaller = match &teams[..] {
            [a, b] if meet(a, b) && !meet(a, a) && !meet(b, b) && !items.iter().any(is_still) => {
                Some(if 2 * those(&|item| layers(item) == *a).len() < items.len() { *a } else { *b })
            }
            _ => None,
        };
        let settled = smaller.is_some() || teams.iter().all(|a| teams.iter().all(|b| meet(a, b)));
        let solids: Vec<_> = items.iter().map(Solid::new).collect();
        let convexes: Vec<_> = items.iter().filter(|_| use_box2d).map(|item| Convex::new(item.form)).collect();
        let with_bounds = if items.iter().any(needs_box2d) { &convexes[..] } else { &[] };
        let mut groups = Self {
            local_bounds: with_bounds.iter().zip(&solids).map(|(convex, solid)| convex.bounds(solid.axis)).collect(),
            solids,
            convexes,
            indexed: those(&|item| !is_still(item) && smaller.is_none_or(|team| layers(item) == team)),
            mutual: smaller.is_none(),
            still: those(&is_still),
            kept: Vec::new(),
            probes: those(&|item| smaller.is_some_and(|team| layers(item) != team)),
            layers: if settled { Vec::new() } else { items.iter().map(layers).collect() },
        };
        groups.kept = groups.contacts_of_still_bodies(items);
        groups
    }

    fn contacts_of_still_bodies(&self, items: &[Item]) -> Vec<([u32; 2], f32)> {
        let mut kept = Vec::new();
        broccoli::each_pair(self, &self.still, |a, b| {
            let mut tally = Tally::default();
            if !(items[a as usize].fixed && items[b as usize].fixed) {
                self.meet(a, b, &mut tally);
            }
            if tally.count == 1 {
                kept.push(([a, b], tally.sum as f32));
            }
        });
        kept
    }

    /// Reads each contact among the still bodies once, as the start of a frame's tally.
    pub fn read_kept(&self) -> Tally {
        let mut tally = Tally::default();
        for &(pair, depth) in &self.kept {
            black_box(pair);
            tally.add(depth);
        }
        tally
    }

    /// Takes the scene's changes. A replaced body counts as a move, as if its slot came from a pool.
    pub fn update(&mut self, scene: &Scene) {
        let (items, changes) = (scene.items(), scene.changes());
        for list in [&changes.moved, &changes.teleported, &changes.replaced] {
            for &i in list {
                self.solids[i as usize].position = scene.positions()[i as usize];
            }
        }
        for &i in &changes.turned {
            let solid = &mut self.solids[i as usize];
            solid.turn_to(items[i as usize].angle);
            if let Some(bounds) = self.local_bounds.get_mut(i as usize) {
                *bounds = self.convexes[i as usize].bounds(solid.axis);
            }
        }
    }

    pub fn solid(&self, i: u32) -> &Solid {
        &self.solids[i as usize]
    }

    #[inline]
    pub fn bounds(&self, i: u32) -> Bounds {
        let solid = self.solid(i);
        let [x, y] = solid.position;
        match self.local_bounds.get(i as usize) {
            Some([x0, y0, x1, y1]) => [x + x0, y + y0, x + x1, y + y1],
            None => solid.bounds(),
        }
    }

    /// Returns the member and mask that an index with layers should give the body.
    pub fn layers(&self, i: u32) -> [u64; 2] {
        self.layers.get(i as usize).copied().unwrap_or([1, !0])
    }

    #[inline]
    fn counts(&self, a: u32, b: u32) -> bool {
        self.layers.is_empty() || {
            let (a, b) = (self.layers[a as usize], self.layers[b as usize]);
            (a[0] & b[1] != 0) & (b[0] & a[1] != 0)
        }
    }

    /// Adds the contact of a pair that an index found, if there is one.
    #[inline]
    pub fn meet(&self, a: u32, b: u32, tally: &mut Tally) {
        if !self.counts(a, b) {
            return;
        }
        if self.convexes.is_empty() {
            collide(self.solid(a), self.solid(b), tally);
        } else {
            self.collide_convexes(a, b, tally);
        }
    }

    fn collide_convexes(&self, a: u32, b: u32, tally: &mut Tally) {
        let pose = |i| (self.solid(i).position, self.solid(i).axis);
        let shape = |i: u32| &self.convexes[i as usize];
        for (a, b) in [(a, b), (b, a)] {
            if convex::collide(shape(a), pose(a), shape(b), pose(b), tally) {
                return;
            }
        }
        unreachable!("Box2D has every pair of forms");
    }
}
