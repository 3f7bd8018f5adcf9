//! Keeps the list of near pairs, from which the next step makes its manifolds.
//!
//! The broad phase's candidates vary with its caches, so an exact rule picks from them: the grown bounds meet, or for
//! two dynamic discs the grown discs do.

use glam::Vec2;
use jostle_narrow::internal::offset;

use super::one_way::{judge_by_part, passes};
use crate::base::buffer::hand_over;
use crate::base::{PAGE_BITS, Slot};
use crate::bodies::Dynamics;
use crate::broad::{NearPairs, PairBuffer};
use crate::contacts::{NearPair, Verdict, pair_order};
use crate::scene::Scene;
use crate::surface::{SurfaceBuffer, one_way};

/// A disc's extent is twice its radius.
const GROWN_RADIUS: f64 = 1.0 + 2.0 * Dynamics::MARGIN as f64;

#[derive(Default)]
pub(super) struct NearList {
    pairs: Vec<NearPair>,
}

impl NearList {
    /// Renews the list once the step has moved the bodies, while their paths are still known.
    ///
    /// The `candidates` include every near pair that has a changed body. The rest are in the list already.
    pub fn renew(
        &mut self,
        scene: &Scene,
        (candidates, room): (&NearPairs<'_>, &mut PairBuffer),
        buffer: &mut SurfaceBuffer,
        list: &mut Vec<NearPair>,
    ) {
        if scene.sets.dynamic.slots().is_empty() {
            return list.clear();
        }
        let mut old = &list[..];
        self.pairs.clear();
        // A pair is on the page of its lower slot.
        for page in 0..scene.dynamic_slot_count().div_ceil(1 << PAGE_BITS) {
            let [lower, higher] = candidates.page(page, room);
            for (&a, &b) in lower.iter().zip(higher) {
                let slots = [a, b];
                if !is_near(scene, slots) {
                    continue;
                }
                while let [pair, rest @ ..] = old
                    && pair.order() < pair_order(slots)
                {
                    if is_unchanged(scene, pair) {
                        self.pairs.push(*pair);
                    }
                    old = rest;
                }
                let mut pair = NearPair { ids: [scene.id(slots[0]), scene.id(slots[1])], verdict: Verdict::Undecided };
                let known = old.first().filter(|known| known.order() == pair_order(slots)).inspect(|_| old = &old[1..]);
                if one_way::applies(scene, slots) {
                    let known = known.filter(|known| known.ids == pair.ids).map_or(pair.verdict, |known| known.verdict);
                    pair.verdict = judge(scene, slots, known, buffer);
                }
                self.pairs.push(pair);
            }
        }
        self.pairs.extend(old.iter().filter(|pair| is_unchanged(scene, pair)));
        hand_over(&mut self.pairs, list);
    }
}

#[inline(always)]
fn is_near(scene: &Scene, [a, b]: [Slot; 2]) -> bool {
    let sensors = &scene.sets.sensor;
    let dynamic = [scene.is_dynamic(a), scene.is_dynamic(b)];
    if dynamic == [false; 2] || !sensors.is_empty() && (sensors.contains(a) || sensors.contains(b)) {
        return false;
    }
    let proxies = scene.grown_proxies();
    let [[xa, ya, radius_a, _], [xb, yb, radius_b, _]] =
        [a, b].map(|slot| scene.records()[slot as usize].map(f32::from_bits));
    // Any other shape has a negative marker for its radius.
    if dynamic == [true; 2] && radius_a >= 0.0 && radius_b >= 0.0 {
        let reach = (f64::from(radius_a) + f64::from(radius_b)) * GROWN_RADIUS;
        if scene.wrap().shortest(offset(Vec2::new(xa, ya), Vec2::new(xb, yb))).length_squared() > reach * reach {
            return false;
        }
    }
    scene.wrap().overlap(proxies.bounds(a), proxies.bounds(b))
}

#[inline(always)]
fn is_unchanged(scene: &Scene, pair: &NearPair) -> bool {
    let [a, b] = pair.slots();
    !scene.has_changed(a) && !scene.has_changed(b) && pair.ids.iter().all(|&id| scene.find(id).is_ok())
}

fn judge(scene: &Scene, slots: [Slot; 2], known: Verdict, buffer: &mut SurfaceBuffer) -> Verdict {
    if !scene.overlap(slots) {
        return Verdict::Undecided;
    }
    if let Some(slots) = [slots, [slots[1], slots[0]]].into_iter().find(|&slots| one_way::is_by_part(scene, slots)) {
        return judge_by_part(scene, slots, known, buffer);
    }
    match known {
        Verdict::Undecided if passes(scene, slots, buffer) => Verdict::Passes,
        Verdict::Undecided => Verdict::Blocks,
        _ => known,
    }
}
