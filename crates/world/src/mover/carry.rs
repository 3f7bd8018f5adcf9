//! Carrying: replaying how the solids around a body have moved, and taking the body along.
//!
//! It is conservative advancement through the time since the body's last move. In each substep the body wants to go where
//! its floor takes it. Every surface that it touches allows it a half-plane of moves, which for a moving surface begins
//! where that surface will be. It makes the allowed move nearest to the wanted one, until it meets something new.

use glam::DVec2;
use jostle_narrow::MAX_LENGTH;
use jostle_narrow::internal::{Part, Planar, least, most};

use super::body::MovingBody;
use super::collector::{Collector, Hit, SLACK, face_ends};
use super::course::Course;
use super::push::LEVERAGE;
use super::slopes::Side;
use super::walk::HitLog;
use crate::base::{Aabb, Slot, aabb};
use crate::surface::{HalfPlane, PARALLEL, RESTING_DEPTH, Role, Surface, held_within, nearest_allowed, support};

/// It bounds the cost. A body that is turned aside more often than this counts as crushed.
const MAX_SUBSTEPS: usize = 1024;
/// No turn is cut into more substeps than this, which leaves the rest for what the body meets.
const MAX_TURN_SUBSTEPS: f64 = 256.0;
/// A substep follows a turn by a chord, which strays by at most this share of the body's smallest extent.
const CHORD_ERROR: f64 = 1.0 / 8.0;
/// 2^-22, a few `f32` ulps: how wrong a cast's distance, or a move along a normal, can be as a share of its length.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;
/// The shortest stride doubles after so many substeps, so that the longest push ends well within the limit.
const SUBSTEPS_PER_DOUBLING: usize = 32;
/// The sine of one degree. A push this close to a normal is the work of that surface alone.
const ALONG_NORMAL: f64 = 1.0 / 64.0;
/// A push of less than this share of a skin is rounding, and no hit.
const FELT: f64 = 1.0 / 64.0;

/// A solid that has moved.
#[derive(Clone, Copy)]
pub(super) struct Pusher {
    pub course: Course,
    /// Whether it is one-way, and the body is on its way through.
    is_passed: bool,
}

impl From<Course> for Pusher {
    fn from(course: Course) -> Self {
        Self { course, is_passed: false }
    }
}

/// The pusher that the body stood on.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub pusher: usize,
    /// How far its outline has run round it.
    pub belt: f64,
}

/// A surface that the body touches.
pub(super) struct Constraint {
    hit: Hit,
    /// The pusher that it belongs to.
    pusher: Option<usize>,
    /// At the end of the substep.
    normal: DVec2,
    /// How much nearer it would then be along that normal, if the body stayed.
    closing: f64,
    /// From [`face_ends`].
    ends: [f64; 2],
}

/// What came of carrying.
pub(super) struct Carried {
    /// Unrounded.
    pub at: DVec2,
    /// How far surfaces took the body from where its floor would have.
    pub push: DVec2,
    pub is_seated: bool,
    pub is_crushed: bool,
}

pub(super) struct Carry<'a, 'b> {
    /// It sees what has not moved.
    pub still: Collector<'a>,
    /// Room for the pushers' parts.
    pub moving: Surface<'a>,
    /// In order of slot.
    pub pushers: &'b mut [Pusher],
    pub seat: Option<Seat>,
    pub step_height: f64,
    pub constraints: &'b mut Vec<Constraint>,
    pub at: DVec2,
    /// The share of the courses that is over.
    pub done: f64,
}

impl<'a> Carry<'a, '_> {
    pub fn run(&mut self, log: &mut HitLog) -> Carried {
        let mut push = DVec2::ZERO;
        // What stopped the last substep dead, though the touches did not show it.
        let mut obstacle = None;
        let mut needs_reseating = self.turns();
        let mut is_crushed = true;
        for substep in 0..MAX_SUBSTEPS {
            // A last substep of no length puts right what the chords got wrong.
            if self.done >= 1.0 && !std::mem::take(&mut needs_reseating) {
                is_crushed = false;
                break;
            }
            let span = self.span();
            self.find_constraints(span, obstacle.take());
            let [ridden, wanted] = self.wanted(span);
            let Some(motion) = self.solve(wanted) else {
                let Some(lift) = self.step_up(wanted) else { break };
                self.at = in_range(self.at + lift);
                continue;
            };
            let stride = self.body().width / 2.0 * (1u64 << (substep / SUBSTEPS_PER_DOUBLING)) as f64;
            let mut share = self.share_on_faces(motion, motion - ridden, span, stride);
            share *= self.share_clear_of_pushers(motion * share, span * share);
            if let Some((reached, hit)) = self.still.cast(self.at, motion * share) {
                share *= self.backed_off(reached, (motion * share).length());
                obstacle = (share == 0.0).then_some(hit);
            }
            self.log_pushes(wanted, log);
            push += (motion - wanted) * share;
            self.at = in_range(self.at + motion * share);
            self.done = if share == 1.0 && span == 1.0 - self.done { 1.0 } else { self.done + span * share };
        }
        Carried { at: self.at, push, is_seated: self.seat.is_some(), is_crushed }
    }

    fn body(&self) -> &'a MovingBody<'a> {
        self.still.body
    }

    fn turns(&self) -> bool {
        self.pushers.iter().any(|pusher| pusher.course.turn != 0.0)
    }

    /// Returns how near a pusher must be to constrain the body.
    fn margin(&self) -> f64 {
        f64::from(self.still.resting_depth()) + if self.turns() { CHORD_ERROR * self.body().width } else { 0.0 }
    }

    /// Returns the share of the courses that the next substep may take.
    fn span(&self) -> f64 {
        let [min_x, min_y, max_x, max_y] = self.body().local_bounds.map(|side| f64::from(side.abs()));
        let radius = DVec2::new(most(min_x, max_x), most(min_y, max_y)).length();
        let error = CHORD_ERROR * self.body().width;
        let turning = self.pushers.iter().map(|pusher| &pusher.course).filter(|course| course.turn != 0.0);
        let spans = turning.map(|course| {
            let turn = course.turn.abs();
            let path = (self.at - course.position(self.done)).length() * turn + course.travel.length();
            // As the solid sees it, the body both turns and follows a curve.
            least(error / (radius * turn), (error / (path * turn)).sqrt())
        });
        least(most(spans.fold(1.0, least), 1.0 / MAX_TURN_SUBSTEPS), 1.0 - self.done)
    }

    /// Lists the surfaces that the body touches, and how they move over `span`.
    fn find_constraints(&mut self, span: f64, obstacle: Option<Hit>) {
        let constraints = &mut *self.constraints;
        let still = |hit: Hit, ends| Constraint { hit, pusher: None, normal: normal_of(hit), closing: 0.0, ends };
        constraints.clear();
        constraints.extend(obstacle.map(|hit| still(hit, [0.0; 2])));
        self.still.visit_touches(self.at, |collector, hit| {
            if hit.touch.blocks(collector.resting_depth()) {
                constraints.push(still(hit, face_ends(collector.surface(), &hit.touch)));
            }
        });

        let body = self.body();
        let margin = self.margin() as f32;
        let part = self.place(0..self.pushers.len(), aabb::grown(body.bounds_at(self.at.as_vec2()), 2.0 * margin));
        for touch in self.moving.touches(&part, margin) {
            let Ok(number) = self.pushers.binary_search_by_key(&touch.slot, |pusher| pusher.course.slot) else {
                continue;
            };
            let Pusher { course, is_passed } = &mut self.pushers[number];
            // Only the chords' error may take the body deeper into a one-way body than it rests.
            let may_have_sunk = self.done > 0.0 && !*is_passed;
            if !touch.blocks(if may_have_sunk { margin } else { RESTING_DEPTH * self.moving.skin() }) {
                *is_passed |= touch.gap < 0.0;
                continue;
            }
            let hit = Hit { touch, point: self.moving.origin().as_dvec2() + touch.point.as_dvec2() };
            let normal = normal_of(hit).turned(course.turning(span));
            // The body does not turn with the face, so another part of it comes nearest.
            let swing = body.support(-normal) - body.support(-normal_of(hit));
            let closing = course.carry(self.at, self.done, span).dot(normal) + swing;
            let ends = face_ends(&self.moving, &touch);
            self.constraints.push(Constraint { hit, pusher: Some(number), normal, closing, ends });
        }
    }

    /// Fills the moving surface with the parts of some pushers that are now in a box. Returns the body as it sees it.
    fn place(&mut self, numbers: std::ops::Range<usize>, near: Aabb) -> Part<'a> {
        let scene = self.still.scene;
        self.moving.restart(self.at.as_vec2(), self.still.skin() as f32);
        for Pusher { course, .. } in &self.pushers[numbers] {
            let pose = course.pose(self.done);
            let local = scene.cold(course.slot).one_way.map(DVec2::from);
            let one_way = local.map(|local| local.turned(pose.rotation().into()).direction().as_vec2());
            let role = Role { one_way, moves: !scene.filter(course.slot).fixed };
            self.moving.add(scene, course.slot, pose, role, near);
        }
        self.moving.sort();
        self.body().part.moved(self.at - self.moving.origin().as_dvec2())
    }

    /// Returns how far the floor takes the body's position, and the move that keeps it a skin above the running surface.
    ///
    /// A body that no longer touches its floor has left it.
    fn wanted(&mut self, span: f64) -> [DVec2; 2] {
        let Some(Seat { pusher, belt }) = self.seat else { return [DVec2::ZERO; 2] };
        let lean = |constraint: &Constraint| constraint.normal.dot(self.body().slopes.up);
        let own = self.constraints.iter().filter(|constraint| constraint.pusher == Some(pusher));
        let Some(floor) = own.reduce(|best, other| if lean(other) > lean(best) { other } else { best }) else {
            self.seat = None;
            return [DVec2::ZERO; 2];
        };
        let ridden = self.pushers[pusher].course.carry(self.at, self.done, span);
        let excess = f64::from(floor.hit.touch.gap) - self.still.skin();
        let sink = if excess > self.still.skin() * SLACK { excess } else { 0.0 };
        let lift = floor.closing - ridden.dot(floor.normal) - sink;
        let run = held_within(belt * span, MAX_LENGTH.into());
        [ridden, ridden + floor.normal * lift + floor.normal.right() * run]
    }

    /// Returns the allowed move that is nearest to the wanted one, or `None` if the body is crushed.
    fn solve(&mut self, wanted: DVec2) -> Option<DVec2> {
        let skin = self.still.skin();
        let with_skin = |gap: f64| if gap < skin / 2.0 { gap - skin } else { most(gap - skin, 0.0) };
        let squeezed = |gap: f64| most(gap - skin / 8.0, 0.0);
        self.nearest(wanted, with_skin).or_else(|| self.nearest(wanted, squeezed)).or_else(|| {
            // A one-way body crushes nothing: the body goes through it.
            let gives_way = |constraint: &mut Constraint| constraint.pusher.is_some() && constraint.hit.touch.one_way;
            for constraint in self.constraints.extract_if(.., gives_way) {
                constraint.pusher.into_iter().for_each(|pusher| self.pushers[pusher].is_passed = true);
            }
            self.nearest(wanted, squeezed)
        })
    }

    /// Returns the lift that takes the body over the low walls that would have it crushed, if there is room.
    fn step_up(&mut self, wanted: DVec2) -> Option<DVec2> {
        let body = self.body();
        let up = body.slopes.up;
        let skin = self.still.skin();
        let side = |constraint: &Constraint| body.slopes.side(constraint.hit.touch.normal);
        if self.step_height == 0.0 || up == DVec2::ZERO {
            return None;
        }
        let mut highest = None;
        self.constraints.retain(|constraint| {
            let surface = if constraint.pusher.is_some() { &self.moving } else { self.still.surface() };
            let feet = (self.at - surface.origin().as_dvec2()).dot(up) - body.support(-up);
            let height = surface.part(&constraint.hit.touch).map(|part| support(part, up) - feet);
            let step = height.filter(|&height| side(constraint) == Side::Wall && height <= self.step_height);
            highest = highest.into_iter().chain(step).reduce(most);
            step.is_none()
        });
        // Out of touch with the step's corner, whose half-plane would fling it up.
        let clearance = (f64::from(RESTING_DEPTH) + SLACK) * skin;
        let lift = up * (highest.filter(|&height| height + clearance > 0.0)? + clearance);
        let stays_clear = |constraint: &Constraint| {
            f64::from(constraint.hit.touch.gap) + lift.dot(normal_of(constraint.hit)) > -skin * FELT
        };
        let has_room = self.constraints.iter().all(stays_clear)
            && self.solve(wanted).is_some()
            && self.still.cast(self.at, lift).is_none()
            && self.share_clear_of_pushers(lift, 0.0) == 1.0;
        has_room.then_some(lift)
    }

    /// `room` tells how much of a gap may be closed.
    fn nearest(&self, wanted: DVec2, room: impl Fn(f64) -> f64) -> Option<DVec2> {
        let planes = self.constraints.iter().map(|&Constraint { hit, normal, closing, .. }| HalfPlane {
            normal,
            offset: closing - room(hit.touch.gap.into()),
        });
        let longest = planes.clone().map(|plane| plane.offset - wanted.dot(plane.normal)).fold(0.0, most) * LEVERAGE;
        nearest_allowed(planes, wanted, [ROUNDING, PARALLEL]).filter(|&motion| (motion - wanted).length() <= longest)
    }

    /// Returns the share of a substep for which the body stays on the faces that push it, give or take a `stride`.
    ///
    /// A half-plane outlasts the face that it stands for, and would fling the body on from a crest or a corner.
    fn share_on_faces(&self, motion: DVec2, push: DVec2, span: f64, stride: f64) -> f64 {
        if push.length() <= stride {
            return 1.0;
        }
        let share_on = |&Constraint { pusher, normal, ends, .. }: &Constraint| {
            let own = pusher.map_or(DVec2::ZERO, |pusher| self.pushers[pusher].course.carry(self.at, self.done, span));
            let slip = (motion - own).dot(normal.right());
            least(most(ends[usize::from(slip > 0.0)], stride) / slip.abs(), 1.0)
        };
        let pressed = self.constraints.iter().filter(|constraint| {
            let gap = f64::from(constraint.hit.touch.gap) + motion.dot(constraint.normal) - constraint.closing;
            gap <= f64::from(self.still.resting_depth()) + motion.size() * PARALLEL
        });
        let is_alone = |constraint: &&Constraint| constraint.normal.perp_dot(push.direction()).abs() < ALONG_NORMAL;
        let alone = pressed.clone().filter(is_alone).map(share_on).reduce(most);
        most(alone.unwrap_or_else(|| pressed.map(share_on).fold(1.0, least)), stride / push.length())
    }

    /// Returns the share of a substep that the body makes before it meets a pusher which is no constraint yet.
    fn share_clear_of_pushers(&mut self, motion: DVec2, span: f64) -> f64 {
        let margin = self.margin();
        let mut share = 1.0;
        for number in 0..self.pushers.len() {
            let course = self.pushers[number].course;
            let relative = (motion - course.carry(self.at, self.done, span)).unturned(course.turning(span));
            let length = relative.length();
            if length <= margin {
                continue;
            }
            let path = aabb::swept(self.body().bounds_at(self.at.as_vec2()), relative.as_vec2());
            let part = self.place(number..number + 1, aabb::grown(path, margin as f32));
            let is_new = |_: Slot, distance: f32| f64::from(distance) > margin;
            if let Some((distance, _)) = self.moving.cast_if(&part, relative.as_vec2(), is_new) {
                share = least(share, self.backed_off(f64::from(distance) / length, length));
            }
        }
        share
    }

    /// Returns the share of a path of this length that ends a skin short of another share.
    fn backed_off(&self, share: f64, length: f64) -> f64 {
        most(share * (1.0 - ROUNDING) - self.still.skin() / length, 0.0)
    }

    /// Notes the pushers' surfaces that the wanted move would have left the body in.
    fn log_pushes(&self, wanted: DVec2, log: &mut HitLog) {
        let skin = self.still.skin();
        for &Constraint { hit, pusher, normal, closing, .. } in &*self.constraints {
            let side = self.body().slopes.side(hit.touch.normal);
            let is_ridden = side == Side::Floor && self.seat.is_some_and(|seat| pusher == Some(seat.pusher));
            let gap = f64::from(hit.touch.gap) + wanted.dot(normal) - closing;
            if pusher.is_some() && !is_ridden && gap < least(hit.touch.gap.into(), skin) - skin * FELT {
                log.note(hit, side);
            }
        }
    }
}

fn normal_of(hit: Hit) -> DVec2 {
    hit.touch.normal.as_dvec2().direction()
}

/// Holds a point within the world, without rounding one that is.
fn in_range(at: DVec2) -> DVec2 {
    DVec2::new(held_within(at.x, MAX_LENGTH.into()), held_within(at.y, MAX_LENGTH.into()))
}
