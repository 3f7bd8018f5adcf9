//! The manifolds of one dynamic body with several parts that count as one surface, whose seams are hidden.
//!
//! Against what is not dynamic, a body looks as far ahead as it will travel. So it is stopped on a surface, and does
//! not have to be got out of it.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, least, most, offset, parts_near};
use jostle_narrow::{MAX_LENGTH, Pose};

use super::contacts::slow_speed;
use super::displacement::LONGEST;
use super::manifold::Manifold;
use crate::base::{Aabb, Slot, StepContext, aabb};
use crate::bodies::Dynamics;
use crate::contacts::{AwakePairs, Verdict};
use crate::scene::{Scene, Tier};
use crate::surface::SINKING;
use crate::surface::{RESTING_DEPTH, Role, Surface, SurfaceBuffer, Touch, one_way, skin};

/// How many of its extents, or radii if more, a body looks ahead. One that goes further in a step should be swept.
const FORESIGHT: f64 = 8.0;
/// The cosine of 25°. A body that is stopped by a plane must end on a face that is at least this much like it.
const SAME_FACE: f32 = 0.9;

/// More than the rounding of a few sums.
const SPARE: f32 = 1.0 + 1.0 / 1024.0;

#[derive(Clone, Copy)]
pub(super) struct Neighbor {
    pub slot: Slot,
    pub verdict: Verdict,
}

#[derive(Default)]
pub(super) struct Ground {
    neighbors: Vec<Neighbor>,
    pub buffer: SurfaceBuffer,
}

/// How far a body looks.
struct Outlook {
    slot: Slot,
    /// Whatever way it goes.
    margin: f32,
    /// How far its velocity takes it.
    travel: DVec2,
    /// As much of that as it looks along.
    ahead: Vec2,
}

impl Outlook {
    fn bounds(&self, scene: &Scene) -> Aabb {
        aabb::swept(aabb::grown(scene.proxies().bounds(self.slot), self.margin), self.ahead)
    }
}

/// Returns a box that holds all that a body will look at, for far less work than finding just what that is.
#[inline(always)]
pub(super) fn widest_outlook(scene: &Scene, slot: Slot, step: &StepContext) -> Aabb {
    let motion = scene.motion(slot);
    let speed = motion.velocity.x.abs() + motion.velocity.y.abs();
    let turning = if motion.spin == 0.0 { 0.0 } else { motion.spin.abs() * scene.dynamics(slot).radius };
    // The column of margins tells the extent without the wait for a much wider record.
    let extent = scene.grown_proxies().margins.get(slot as usize).map_or(0.0, |margin| margin / Dynamics::MARGIN);
    let reach = LONGEST as f32 * extent + (2.0 * speed + turning) * step.dt as f32;
    aabb::padded(aabb::grown(scene.proxies().bounds(slot), reach * SPARE))
}

impl Ground {
    /// Adds a body's manifolds with the bodies that are not dynamic: the `near` ones, and the fixed ones on its way.
    #[inline]
    pub fn touch(
        &mut self,
        scene: &Scene,
        slot: Slot,
        near: impl Iterator<Item = Neighbor>,
        pairs: &AwakePairs,
        step: &StepContext,
        found: &mut Vec<Manifold>,
    ) {
        let dynamics = scene.dynamics(slot);
        let motion = scene.motion(slot);
        let extent = f64::from(dynamics.extent);
        let travel = motion.velocity.as_dvec2() * step.dt;
        let turning = least(f64::from(motion.spin.abs()) * step.dt, 1.0) * f64::from(dynamics.radius);
        let margin =
            if extent > 0.0 { (LONGEST * extent + least(travel.length(), extent / 2.0) + turning) as f32 } else { 0.0 };
        let ahead = if scene.sets.swept.contains(slot) {
            DVec2::ZERO
        } else {
            travel.clamp_length_max(FORESIGHT * most(extent, dynamics.radius.into()))
        };
        let outlook = Outlook { slot, margin, travel, ahead: ahead.as_vec2() };

        self.neighbors.clear();
        self.neighbors.extend(near);
        scene.visit_bounds(&[Tier::Fixed], outlook.bounds(scene), slot, scene.filter(slot), |other| {
            let is_gate = one_way::applies(scene, [slot, other]);
            let verdict = if is_gate { pairs.verdict([scene.id(slot), scene.id(other)]) } else { Verdict::Undecided };
            if !scene.sets.sensor.contains(other) {
                self.neighbors.push(Neighbor { slot: other, verdict });
            }
        });
        if !self.neighbors.is_empty() {
            self.neighbors.sort_unstable_by_key(|other| other.slot);
            self.neighbors.dedup_by_key(|other| other.slot);
            self.neighbors.retain(|other| !was_snatched_away(scene, slot, other.slot));
            self.find(scene, &outlook, Some(step), found);
        }
    }

    /// Adds a body's manifolds with a dynamic one that has several parts, or is one-way.
    pub fn touch_dynamic(
        &mut self,
        scene: &Scene,
        slot: Slot,
        other: Neighbor,
        margin: f32,
        found: &mut Vec<Manifold>,
    ) {
        self.neighbors.clear();
        self.neighbors.push(other);
        self.find(scene, &Outlook { slot, margin, travel: DVec2::ZERO, ahead: Vec2::ZERO }, None, found);
    }

    /// Returns whether a neighbor lets the body through. It is still in the surface, to hide the sides of the next one.
    fn passes(&self, slot: Slot) -> bool {
        let at = self.neighbors.binary_search_by_key(&slot, |other| other.slot);
        at.is_ok_and(|at| self.neighbors[at].verdict == Verdict::Passes)
    }

    /// With a `step`, the neighbors are not dynamic.
    fn find(&mut self, scene: &Scene, outlook: &Outlook, step: Option<&StepContext>, found: &mut Vec<Manifold>) {
        let slot = outlook.slot;
        let origin = scene.position(slot);
        let skin = skin(scene.dynamics(slot).extent, scene.wrap().coarsest(origin));
        let near = outlook.bounds(scene);
        let mut surface = Surface::new(std::mem::take(&mut self.buffer), origin, skin);
        for &Neighbor { slot: other, verdict } in &self.neighbors {
            let pose = start_pose(scene, other);
            let one_way = one_way::direction_against(scene, other, slot).filter(|_| verdict != Verdict::Blocks);
            let moves = scene.is_driven(other) || pose.position() != scene.position(other);
            surface.add(scene, other, pose, Role { one_way, moves }, near);
        }
        if surface.len() > 0 {
            surface.sort();
            surface.decide_underfoot(scene, slot, scene.pose(slot));
            parts_near(scene.shape(slot), scene.pose(slot), aabb::EVERYWHERE, |part| {
                let part = surface.local(part);
                for touch in surface.touches(&part, outlook.margin + outlook.ahead.length()) {
                    if !touch.blocks(RESTING_DEPTH * skin) || (touch.one_way && self.passes(touch.slot)) {
                        continue;
                    }
                    let ahead = step.filter(|_| touch.gap > 0.0);
                    if let Some(leeway) =
                        ahead.map_or(Some(0.0), |step| leeway(scene, &surface, &part, outlook, &touch, step))
                    {
                        let manifold = manifold(scene, &surface, &part, outlook, &touch);
                        found.push(Manifold { gaps: manifold.gaps.map(|gap| gap + leeway), ..manifold });
                    }
                }
            });
        }
        self.buffer = surface.into_buffer();
    }
}

fn manifold(scene: &Scene, surface: &Surface, part: &Part, outlook: &Outlook, touch: &Touch) -> Manifold {
    let slots = [touch.slot, outlook.slot];
    let mut manifold = Manifold::single(slots, touch.normal, touch.point, touch.gap);
    manifold.parts = [touch.part, part.index()];
    let turns = |slot| scene.is_dynamic(slot) && scene.dynamics(slot).turns();
    if let Some(ground) = surface.part(touch) {
        let mut clipped = manifold;
        clipped.clip([ground, part], outlook.margin);
        if slots.into_iter().any(turns) {
            manifold = clipped;
        } else {
            // Without turning, the point only tells how fast a spinning surface moves there.
            manifold.points = [clipped.points[0].midpoint(clipped.points[1]); 2];
        }
    }
    if touch.slot < outlook.slot && scene.is_dynamic(touch.slot) {
        let offset = offset(scene.wrap().image(scene.position(touch.slot), touch.laps), surface.origin()).as_vec2();
        manifold.points = manifold.points.map(|point| point + offset);
    }
    if touch.slot < outlook.slot { manifold } else { manifold.turned() }
}

/// Returns how far the body may pass the plane of a touch across a gap, or `None` if the touch is of no use.
fn leeway(
    scene: &Scene,
    surface: &Surface,
    part: &Part,
    outlook: &Outlook,
    touch: &Touch,
    step: &StepContext,
) -> Option<f32> {
    let normal = touch.normal.as_dvec2();
    let ground = scene.wrap().image(scene.carry_start(touch.slot), touch.laps);
    let arm = touch.point.as_dvec2() + surface.origin().as_dvec2() - ground.as_dvec2();
    let travel = outlook.travel - scene.ground_velocity(touch.slot, arm, step.per_dt) * step.dt;
    let closing = -travel.dot(normal);
    let excess = closing - f64::from(touch.gap);
    if excess <= 0.0 {
        return (touch.gap <= outlook.margin).then_some(0.0);
    }
    if closing <= slow_speed(f64::from(surface.skin()), step) * step.dt {
        return Some(0.0);
    }
    if scene.sets.swept.contains(outlook.slot) {
        return None;
    }
    // A plane would turn a fast body round a corner that it should have hit, or missed. There it only keeps others
    // from pushing the body further than it goes by itself.
    let end = part.moved(travel + normal * most(excess - SINKING * f64::from(surface.skin()), 0.0));
    let lands = surface.touches(&end, 0.0).any(|landing| landing.normal.dot(touch.normal) > SAME_FACE);
    if lands { Some(0.0) } else { (touch.gap <= outlook.margin).then_some(least(excess, MAX_LENGTH.into()) as f32) }
}

/// Returns where a body is as the step begins. One that is not dynamic has yet to make the move that the user gave it.
fn start_pose(scene: &Scene, slot: Slot) -> Pose {
    if scene.is_dynamic(slot) { scene.pose(slot) } else { scene.pose_at(slot, scene.carry_start(slot)) }
}

/// Returns whether the user has moved a carrier clear of its rider, and by more than the rider's size.
fn was_snatched_away(scene: &Scene, rider: Slot, carrier: Slot) -> bool {
    let jump = scene.position(carrier).as_dvec2() - scene.carry_start(carrier).as_dvec2();
    jump != DVec2::ZERO && jump.length() > scene.dynamics(rider).extent.into() && !scene.overlap([rider, carrier])
}
