//! Finds the manifolds of a step: those of the near pairs, where the bodies now are, and those with the fixed ground.

use jostle_narrow::internal::least;

use super::ground::{Ground, Neighbor};
use super::manifold::Manifold;
use crate::base::{Slot, StepContext, merge_tail};
use crate::contacts::{AwakePairs, CachedContact, NearPair, PairManifold, Verdict, has_manifold, manifolds};
use crate::scene::Scene;
use crate::surface::{one_way, responds};

/// So many pairs at a time stay in the cache.
const BLOCK: usize = 512;

#[derive(Default)]
pub(super) struct Collider {
    /// Sorted by [`Manifold::key`].
    pub manifolds: Vec<Manifold>,
    /// Those that do not come in order.
    late: Vec<Manifold>,
    /// A dynamic body, and one near it that is not.
    grounded: Vec<(Slot, Neighbor)>,
    pub ground: Ground,
    /// One block's pairs that the vectors take, with their margins and manifolds.
    simple: Vec<[Slot; 2]>,
    margins: Vec<f32>,
    found: Vec<PairManifold>,
}

impl Collider {
    pub fn collide(&mut self, scene: &Scene, awake: &[Slot], pairs: &AwakePairs, step: &StepContext) {
        self.manifolds.clear();
        self.late.clear();
        self.grounded.clear();
        for block in pairs.near.chunks(BLOCK) {
            self.simple.clear();
            self.margins.clear();
            for pair in block {
                self.sort_out(scene, pair);
            }
            self.manifolds.reserve(self.simple.len());
            manifolds(step.width, scene, &self.simple, &self.margins, &mut self.found);
            for (&slots @ [a, b], found) in self.simple.iter().zip(&self.found).filter(|(_, found)| found.count > 0) {
                self.manifolds.push(Manifold::of_pair(
                    slots,
                    found,
                    scene.dynamics(a).turns() || scene.dynamics(b).turns(),
                ));
            }
        }
        self.touch_ground(scene, awake, pairs, step);
        self.late.sort_unstable_by_key(Manifold::key);
        merge_tail(&mut self.manifolds, &self.late, Manifold::key);
        recall_loads(scene, &mut self.manifolds, &pairs.contacts);
    }

    /// Sends a pair to the vectors, to the seam filter, or to its dynamic body's ground.
    #[inline]
    fn sort_out(&mut self, scene: &Scene, pair: &NearPair) {
        let slots @ [a, b] = pair.slots();
        let is_edited = scene.replaced.contains(a) || scene.replaced.contains(b);
        if is_edited && !(pair.ids.iter().all(|&id| scene.find(id).is_ok()) && responds(scene, slots)) {
            return;
        }
        let is_gate = one_way::applies(scene, slots);
        let neighbor = |slot| Neighbor { slot, verdict: if is_gate { pair.verdict } else { Verdict::Undecided } };
        match [scene.is_dynamic(a), scene.is_dynamic(b)] {
            [true, true] if !is_gate && has_manifold(scene, a) && has_manifold(scene, b) => {
                self.simple.push(slots);
                self.margins.push(margin(scene, slots));
            }
            [true, true] if is_gate && pair.verdict == Verdict::Passes => {}
            [true, true] => {
                // The seam filter hides the cuts in the body that is taken as the surface.
                let is_surface = scene.sets.one_way.contains(a) || !scene.dynamics(a).is_convex;
                let [body, other] = if is_surface { [b, a] } else { [a, b] };
                self.ground.touch_dynamic(scene, body, neighbor(other), margin(scene, slots), &mut self.late);
            }
            [true, false] => self.grounded.push((a, neighbor(b))),
            [false, true] => self.grounded.push((b, neighbor(a))),
            [false, false] => {}
        }
    }

    fn touch_ground(&mut self, scene: &Scene, awake: &[Slot], pairs: &AwakePairs, step: &StepContext) {
        self.grounded.sort_unstable_by_key(|(slot, other)| (*slot, other.slot));
        if self.grounded.is_empty() && scene.sets.fixed.is_empty() {
            return;
        }
        let mut rest = &self.grounded[..];
        for &slot in awake.iter().filter(|&&slot| !scene.sets.sensor.contains(slot)) {
            let near;
            (near, rest) = rest.split_at(rest.iter().take_while(|(own, _)| *own == slot).count());
            self.ground.touch(scene, slot, near.iter().map(|&(_, other)| other), pairs, step, &mut self.late);
        }
    }
}

/// Returns across how wide a gap two dynamic bodies have a manifold.
#[inline]
fn margin(scene: &Scene, [a, b]: [Slot; 2]) -> f32 {
    least(scene.dynamics(a).margin().into(), scene.dynamics(b).margin().into()) as f32
}

/// Gives each manifold the loads of the same parts in the last step.
fn recall_loads(scene: &Scene, manifolds: &mut [Manifold], mut cached: &[CachedContact]) {
    for manifold in manifolds {
        while let [old, rest @ ..] = cached
            && old.key() < manifold.key()
        {
            cached = rest;
        }
        let is_same = |old: &&CachedContact| {
            old.parts == manifold.parts && old.ids == [scene.id(manifold.slots[0]), scene.id(manifold.slots[1])]
        };
        manifold.load = cached.first().filter(is_same).map(|old| old.load);
    }
}
