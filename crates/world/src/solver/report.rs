//! What a solve leaves behind: loads for the next step, and impulses for the frame.

use glam::DVec2;
use jostle_narrow::internal::{least, most};

use super::contacts::Outcome;
use super::manifold::Manifold;
use crate::bodies::Bodies;
use crate::contacts::{CachedContact, StoredImpulse};

#[derive(Default)]
pub(super) struct Report {
    pub contacts: Vec<CachedContact>,
    /// One for each pair, in order.
    pub impulses: Vec<StoredImpulse>,
}

impl Report {
    pub fn clear(&mut self) {
        self.contacts.clear();
        self.impulses.clear();
    }

    /// The bodies must still be where their manifolds were made.
    pub fn fill<'a>(&mut self, bodies: &Bodies, solved: impl Iterator<Item = (&'a Manifold, &'a Outcome)>) {
        for (manifold, outcome) in solved {
            let weights = [most(outcome.impulse[0], 0.0), most(outcome.impulse[1], 0.0)];
            let total = weights[0] + weights[1];
            if total == 0.0 {
                continue;
            }
            let slots @ [a, b] = manifold.slots;
            let ids = [bodies.id(a), bodies.id(b)];
            self.contacts.push(CachedContact { ids, parts: manifold.parts, load: outcome.load });

            let origin = bodies.position(if bodies.is_dynamic(a) { a } else { b });
            let [first, second] = manifold.points;
            let share = if weights[1] > 0.0 { least(weights[1] / total, 1.0) as f32 } else { 0.0 };
            let impulse = StoredImpulse {
                slots,
                normal: manifold.normal,
                point: origin + (first + (second - first) * share),
                impulse: least(total, f32::MAX.into()) as f32,
                speed: outcome.closing,
            };
            match self.impulses.last_mut().filter(|last| last.slots == slots) {
                Some(last) => *last = sum(*last, impulse),
                None if impulse.impulse > 0.0 => self.impulses.push(impulse),
                None => {}
            }
        }
    }
}

/// Adds two impulses on one pair. If they cancel, the first stands for both.
fn sum(a: StoredImpulse, b: StoredImpulse) -> StoredImpulse {
    let [first, second] = [a.impulse, b.impulse].map(f64::from);
    let momentum: DVec2 = a.normal.as_dvec2() * first + b.normal.as_dvec2() * second;
    let size = momentum.length();
    let sum = StoredImpulse {
        slots: a.slots,
        normal: (momentum / size).as_vec2(),
        point: a.point + (b.point - a.point) * (second / (first + second)) as f32,
        impulse: least(size, f32::MAX.into()) as f32,
        speed: most(a.speed.into(), b.speed.into()) as f32,
    };
    if sum.impulse > 0.0 { sum } else { a }
}
