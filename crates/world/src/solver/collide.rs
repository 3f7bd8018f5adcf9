//! Finds the manifolds of a step: those of the near pairs, where the bodies now are, and those with the fixed ground.

use glam::Vec2;
use jostle_narrow::internal::{least, most};

use super::ground::{Ground, Neighbor, widest_outlook};
use super::kernel::Edge;
use super::manifold::Manifold;
use crate::base::buffer::reserve_lean;
use crate::base::{Slot, StepContext, aabb};
use crate::bvh::Inside;
use crate::contacts::{
    AwakePairs, CachedContact, NearPair, PairManifold, Verdict, has_manifold, manifolds, pair_order,
};
use crate::scene::{Scene, Tier};
use crate::surface::{one_way, responds};

/// So many pairs at a time stay in the cache.
const BLOCK: usize = 256;
/// The share of its margin that a slow pair can close in a step: four skins.
const SLOW_REACH: f32 = 0.25;

#[derive(Default)]
pub(super) struct Collider {
    /// Sorted by [`Manifold::key`].
    pub manifolds: Vec<Manifold>,
    /// Those that may act, in the same order.
    pub live: Vec<Live>,
    /// The manifolds that the vectors do not make.
    others: Vec<Manifold>,
    /// A dynamic body, and one near it that is not.
    grounded: Vec<(Slot, Neighbor)>,
    pub ground: Ground,
    /// The pairs that the vectors take, with their margins, and one block's manifolds.
    simple: Vec<[Slot; 2]>,
    margins: Vec<f32>,
    found: Vec<PairManifold>,
    /// By slot: whether the body has a manifold that may act by itself.
    is_engaged: Vec<bool>,
}

/// What sorting into islands needs of a manifold.
#[derive(Clone, Copy)]
pub(super) struct Live {
    /// Between slots.
    pub edge: Edge,
    pub manifold: u32,
}

impl Collider {
    pub fn clear(&mut self) {
        self.manifolds.clear();
        self.live.clear();
    }

    pub fn collide(&mut self, scene: &Scene, awake: &[Slot], pairs: &AwakePairs, step: &StepContext) {
        self.others.clear();
        self.grounded.clear();
        self.simple.clear();
        self.margins.clear();
        for pair in &pairs.near {
            self.sort_out(scene, pair);
        }
        self.touch_ground(scene, awake, pairs, step);
        self.others.sort_unstable_by_key(Manifold::key);
        if !scene.wrap().is_open() {
            tell_images_apart(&mut self.others);
        }

        let Self { manifolds: all, live, is_engaged, found, .. } = self;
        reserve_lean(all, self.simple.len() + self.others.len());
        reserve_lean(live, self.simple.len() + self.others.len());
        is_engaged.resize(is_engaged.len().max(scene.dynamic_slot_count()), false);
        let mut list = List { scene, step, cached: &pairs.contacts, all, live, is_engaged, any_idle: false };
        let mut others = &self.others[..];
        for (block, margins) in self.simple.chunks(BLOCK).zip(self.margins.chunks(BLOCK)) {
            manifolds(step.width, scene, block, margins, found);
            for ((&slots @ [a, b], found), &margin) in block.iter().zip(&*found).zip(margins) {
                if found.count == 0 {
                    continue;
                }
                while let [other, rest @ ..] = others
                    && pair_order(other.slots) < pair_order(slots)
                {
                    list.push(*other, f32::INFINITY);
                    others = rest;
                }
                let turns = found.count == 2 && (scene.dynamics(a).turns() || scene.dynamics(b).turns());
                list.push(Manifold::of_pair(slots, found, turns), margin * SLOW_REACH);
            }
        }
        others.iter().for_each(|&other| list.push(other, f32::INFINITY));
        list.drop_idle();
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
            [true, true] if !is_gate && has_manifold(scene, a) && has_manifold(scene, b) && meet_once(scene, slots) => {
                self.simple.push(slots);
                self.margins.push(margin(scene, slots));
            }
            [true, true] if is_gate && pair.verdict == Verdict::Passes => {}
            [true, true] => {
                // The seam filter hides the cuts in the body that is taken as the surface.
                let is_surface = scene.sets.one_way.contains(a) || !scene.dynamics(a).is_convex;
                let [body, other] = if is_surface { [b, a] } else { [a, b] };
                self.ground.touch_dynamic(scene, body, neighbor(other), margin(scene, slots), &mut self.others);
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
        let fixed = &scene.tree(Tier::Fixed).tree;
        let has_images = !scene.wrap().is_open() && !scene.sets.fixed.is_empty();
        let clear = if has_images { scene.wrap().clear_of_images(fixed.hull()) } else { aabb::EVERYWHERE };
        let mut rest = &self.grounded[..];
        for &slot in awake.iter().filter(|&&slot| !scene.sets.sensor.contains(slot)) {
            let near;
            (near, rest) = rest.split_at(rest.iter().take_while(|(own, _)| *own == slot).count());
            let may_meet_fixed = || {
                let outlook = widest_outlook(scene, slot, step);
                fixed.may_meet(&Inside::new(outlook)) || aabb::reaches_out(outlook, clear)
            };
            if !near.is_empty() || may_meet_fixed() {
                self.ground.touch(scene, slot, near.iter().map(|&(_, other)| other), pairs, step, &mut self.others);
            }
        }
    }
}

/// Returns whether two bodies are so small beside the periods that only their nearest images can be near.
#[inline(always)]
fn meet_once(scene: &Scene, [a, b]: [Slot; 2]) -> bool {
    let reach = |slot| {
        let [min_x, min_y, max_x, max_y] = scene.bounds_at(slot, Vec2::ZERO);
        Vec2::new(-min_x, -min_y).max(Vec2::new(max_x, max_y))
    };
    scene.wrap().is_open() || (reach(a) + reach(b) + margin(scene, [a, b])).cmplt(scene.wrap().span() / 2.0).all()
}

/// Gives a key of its own to each of the sorted manifolds that two parts have by several images.
///
/// They are numbered by where they lie, which unlike their laps stays the same as a body crosses an edge.
fn tell_images_apart(manifolds: &mut Vec<Manifold>) {
    /// No shape but a vast tile grid has a part with so high an index.
    const NUMBER_SHIFT: u32 = 28;
    let mut is_any = false;
    for alike in manifolds.chunk_by_mut(|a, b| a.key() == b.key()).filter(|alike| alike.len() > 1) {
        alike.sort_unstable_by(Manifold::compare_places);
        (0_u32..).zip(alike).for_each(|(number, manifold)| manifold.parts[1] ^= number << NUMBER_SHIFT);
        is_any = true;
    }
    if is_any {
        manifolds.sort_unstable_by(|a, b| a.key().cmp(&b.key()).then_with(|| a.compare_places(b)));
        manifolds.dedup_by_key(|manifold| manifold.key());
    }
}

/// Returns across how wide a gap two dynamic bodies have a manifold.
#[inline]
fn margin(scene: &Scene, [a, b]: [Slot; 2]) -> f32 {
    let margin = |slot: Slot| scene.grown_proxies().margins.get(slot as usize).copied().unwrap_or(0.0);
    least(margin(a).into(), margin(b).into()) as f32
}

/// Takes the manifolds in order, while each is still in the processor's cache.
struct List<'a> {
    scene: &'a Scene,
    step: &'a StepContext,
    /// The last step's contacts, from the latest manifold on.
    cached: &'a [CachedContact],
    all: &'a mut Vec<Manifold>,
    live: &'a mut Vec<Live>,
    is_engaged: &'a mut [bool],
    any_idle: bool,
}

impl List<'_> {
    /// Gives a manifold the loads of the same parts in the last step. With none, it is idle across a gap past `reach`.
    #[inline(always)]
    fn push(&mut self, mut manifold: Manifold, reach: f32) {
        while let [old, rest @ ..] = self.cached
            && old.key() < manifold.key()
        {
            self.cached = rest;
        }
        let slots @ [a, b] = manifold.slots;
        let is_same =
            |old: &&CachedContact| old.parts == manifold.parts && old.ids == [self.scene.id(a), self.scene.id(b)];
        let old = self.cached.first().filter(is_same);
        manifold.load = old.map_or(manifold.load, |old| old.load);
        let reach = most(reach.into(), self.step.fall_speed * self.step.dt) as f32;
        if old.is_none() && manifold.gaps[0] > reach && manifold.gaps[1] > reach {
            self.any_idle = true;
        } else {
            slots.into_iter().for_each(|slot| self.mark(slot, true));
        }
        let edge = Edge { bodies: slots, is_double: manifold.has_second_point() };
        self.live.push(Live { edge, manifold: self.all.len() as u32 });
        self.all.push(manifold);
    }

    /// Drops the manifolds that can do nothing, which in a gas is most of them. Across a gap, two dynamic bodies act only
    /// if they close slowly, so something else must push one of them to close a wide one.
    fn drop_idle(&mut self) {
        if self.any_idle {
            let is_engaged = |slot: Slot| self.is_engaged.get(slot as usize) == Some(&true);
            self.live.retain(|each| is_engaged(each.edge.bodies[0]) | is_engaged(each.edge.bodies[1]));
        }
        for at in 0..self.live.len() {
            self.live[at].edge.bodies.into_iter().for_each(|slot| self.mark(slot, false));
        }
    }

    #[inline(always)]
    fn mark(&mut self, slot: Slot, is_engaged: bool) {
        if let Some(mark) = self.is_engaged.get_mut(slot as usize) {
            *mark = is_engaged;
        }
    }
}
