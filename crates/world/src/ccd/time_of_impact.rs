//! Finds the first solid that a swept body meets on a path, in relative motion.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{least, most, offset, parts_near};

use super::Sweeper;
use crate::base::{Slot, aabb};
use crate::contacts::CachedPoint;
use crate::contacts::cache::points_of;
use crate::scene::Scene;
use crate::surface::{RESTING_DEPTH, Role, Surface, SurfaceBuffer, Touch, one_way, unit};

/// How many skins from the path a body can matter: twice as far as the seam filter looks.
const REACH: f32 = 8.0;
/// A relative move below this share of the bodies' own is the rounding of `f64`.
const ROUNDING: f64 = 1.0 / (1u64 << 40) as f64;

/// A straight stretch of a body's way through the step.
#[derive(Clone, Copy)]
pub(super) struct Substep {
    pub slot: Slot,
    pub from: Vec2,
    pub way: DVec2,
    /// The share of the step that is over when it begins. It lasts for the rest.
    pub since: f64,
    pub skin: f32,
    /// A shape with no area cannot overlap a line, nor then tell which side it was on. So it is grown by its skin.
    pub is_thin: bool,
}

/// What a body meets.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub slot: Slot,
    /// How much of the substep is covered first.
    pub fraction: f64,
    /// Out of the obstacle.
    pub normal: DVec2,
    /// The gap along the normal as the substep begins.
    pub gap: f64,
    /// In the world, at the moment that they meet.
    pub point: DVec2,
    /// How far the obstacle moves in the whole step.
    pub travel: DVec2,
}

#[derive(Default)]
pub(super) struct ImpactQuery {
    /// With how far each moves in the step.
    near: Vec<(u32, DVec2)>,
    buffer: SurfaceBuffer,
}

/// The world, once the step has moved it.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub sweeper: &'a Sweeper,
    pub links: &'a [CachedPoint],
}

impl Surroundings<'_> {
    /// Returns whether one of two bodies lets the other through, if either is one-way and they have met.
    fn passes(&self, a: u32, b: u32) -> Option<bool> {
        let ids = [a.min(b), a.max(b)].map(|slot| self.scene.id(slot));
        one_way::applies(self.scene, [a, b]).then(|| Some(points_of(self.links, ids).first()?.passes))?
    }
}

impl ImpactQuery {
    /// A thin body that has drifted into a face meets it even if it goes no deeper, unless `is_known` has its normal.
    pub fn first(
        &mut self,
        around: Surroundings<'_>,
        substep: &Substep,
        mut is_known: impl FnMut(DVec2) -> bool,
    ) -> Option<Obstacle> {
        self.list_near(around, substep);
        let (scene, mut first) = (around.scene, None::<Obstacle>);
        let mut surface = Surface::new(std::mem::take(&mut self.buffer), substep.from, substep.skin);
        let may_block = |other| around.passes(substep.slot, other) != Some(true);
        // Bodies that move alike make one surface.
        for group in self.near.chunk_by(|a, b| a.1 == b.1) {
            let travel = group[0].1;
            let relative = substep.way - travel * (1.0 - substep.since);
            fill(&mut surface, around, substep, group, relative);
            let pose = scene.pose_at(substep.slot, substep.from);
            let mut meet = |fraction: f64, touch: Touch| {
                if first.is_none_or(|first| fraction < first.fraction) {
                    let normal = unit(touch.normal.as_dvec2());
                    let gap = f64::from(touch.gap) - relative.dot(normal) * fraction;
                    let point = substep.from.as_dvec2() + touch.point.as_dvec2() + (substep.way - relative) * fraction;
                    first = Some(Obstacle { slot: touch.slot, fraction, normal, gap, point, travel });
                }
            };
            parts_near(scene.shape(substep.slot), pose, aabb::EVERYWHERE, |part| {
                let core = surface.local(part);
                let part = if substep.is_thin { core.grown(substep.skin) } else { core };
                if substep.is_thin {
                    // In a notch as narrow as the skin, the seam filter takes one wall to lie within the other.
                    if let Some((distance, mut touch)) = surface.cast_raw(&core, relative.as_vec2(), may_block) {
                        let fraction = least(f64::from(distance) / relative.length(), 1.0);
                        let clear = -relative.dot(touch.normal.as_dvec2()) * fraction;
                        let gap = clear - f64::from(substep.skin);
                        touch.gap = least(gap, 0.0) as f32;
                        meet(if gap > 0.0 { fraction * gap / clear } else { 0.0 }, touch);
                    }
                    let has_drifted = |touch: &Touch| {
                        (substep.skin / 4.0..RESTING_DEPTH * substep.skin).contains(&-touch.gap)
                            && touch.blocks(RESTING_DEPTH * substep.skin)
                            && may_block(touch.slot)
                    };
                    let drifted = surface.touches(&part, 0.0).filter(has_drifted);
                    drifted.filter(|touch| !is_known(touch.normal.as_dvec2())).for_each(|touch| meet(0.0, touch));
                }
                if let Some((distance, touch)) = surface.cast_among(&part, relative.as_vec2(), may_block) {
                    meet(least(f64::from(distance) / relative.length(), 1.0), touch);
                }
            });
        }
        self.buffer = surface.into_buffer();
        first
    }

    fn list_near(&mut self, Surroundings { scene, sweeper, .. }: Surroundings<'_>, substep: &Substep) {
        let reach = REACH * substep.skin;
        let own = aabb::grown(scene.bounds_at(substep.slot, substep.from), reach);
        // The search takes a path to last the whole step. A later substep could be anywhere along its own at any time.
        let margin = 2.0 * reach + if substep.since > 0.0 { substep.way.length() as f32 } else { 0.0 };
        self.near.clear();
        sweeper.each_near(
            scene,
            substep.slot,
            [substep.from, (substep.from.as_dvec2() + substep.way).as_vec2()],
            margin,
            |other| {
                if scene.is_dynamic(other) || scene.cold(other).sensor {
                    return;
                }
                let travel = offset(scene.start(other), scene.position(other));
                let relative = substep.way - travel * (1.0 - substep.since);
                // The search also gives bodies that are merely close, which vary with its trees and so must not count.
                if relative.length() > (substep.way.length() + travel.length()) * ROUNDING
                    && meet_on_the_way(own, relative, scene.bounds_at(other, place(scene, other, travel, substep)))
                {
                    self.near.push((other, travel));
                }
            },
        );
        self.near.sort_unstable_by_key(|&(slot, travel)| ((travel + 0.0).to_array().map(f64::to_bits), slot));
    }
}

/// Returns where a body is as a substep begins.
fn place(scene: &Scene, slot: Slot, travel: DVec2, substep: &Substep) -> Vec2 {
    (scene.start(slot).as_dvec2() + travel * substep.since).as_vec2()
}

fn fill<'a>(
    surface: &mut Surface<'a>,
    around: Surroundings<'a>,
    substep: &Substep,
    group: &[(u32, DVec2)],
    relative: DVec2,
) {
    let scene = around.scene;
    let near = aabb::swept(scene.bounds_at(substep.slot, substep.from), relative.as_vec2());
    surface.restart(substep.from, substep.skin);
    for &(other, travel) in group {
        // A body that is one-way itself is stopped by what lies on the side that blocks.
        let one_way = one_way::direction(scene, other).or(one_way::direction(scene, substep.slot).map(|own| -own));
        let one_way = one_way.filter(|_| around.passes(substep.slot, other) != Some(false));
        let pose = scene.pose_at(other, place(scene, other, travel, substep));
        surface.add(other, scene.shape(other), pose, Role { one_way, moves: false }, near);
    }
    surface.sort();
}

/// Returns whether a box that moves by `way` meets another.
fn meet_on_the_way(moving: [f32; 4], way: DVec2, other: [f32; 4]) -> bool {
    let (mut enter, mut leave) = (0.0, 1.0);
    for axis in 0..2 {
        let low = f64::from(other[axis].next_down()) - f64::from(moving[axis + 2]);
        let high = f64::from(other[axis + 2].next_up()) - f64::from(moving[axis]);
        if way[axis] != 0.0 {
            let (a, b) = (low / way[axis], high / way[axis]);
            (enter, leave) = (most(enter, least(a, b)), least(leave, most(a, b)));
        } else if low > 0.0 || high < 0.0 {
            return false;
        }
    }
    enter <= leave
}
