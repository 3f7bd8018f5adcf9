//! Which rows each kind of joint has, and the records from which a batch takes the joint.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use jostle_narrow::internal::{least, most};

use crate::base::StepContext;
use crate::joints::{Anchors, JointKind, MOST_ROWS, PlacedJoint};
use crate::solver::lanes::Scalar;
use crate::surface::held_within;

/// The first three rows hold one coordinate each, and those that are locks come before those that are springs.
pub(super) const HOLDING: usize = 3;
pub(super) const MOTOR: usize = 3;
pub(super) const LOWER_LIMIT: usize = 4;
pub(super) const UPPER_LIMIT: usize = 5;

/// A joint counts as closed within this share of its smaller body's extent, or this many radians: a sixteenth of a skin.
const CLOSED: f64 = 1.0 / 4096.0;
/// One that is open by this many times that, a quarter of the extent, has been torn by an edit or a jam.
pub(super) const TORN: f64 = 1024.0;
/// 2^20. A spring that goes through more radians in a step acts no differently.
const STIFFEST: f64 = (1 << 20) as f64;

/// What the first coordinate is measured along.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Axis {
    /// The world's x axis, where the anchors are held at one point.
    World,
    /// One that turns with the first body.
    Slide,
    /// The gap itself.
    Rod,
}

/// Each mask has a bit for each row. The first row always acts across the axis.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub axis: Axis,
    pub used: u8,
    pub locks: u8,
    /// Those that act on the angle, and not along the axis.
    pub angular: u8,
}

impl Layout {
    #[inline]
    pub fn of(joint: &PlacedJoint) -> Self {
        let settings = &joint.settings;
        let is_bare = settings.limits.is_none() && settings.motor.is_none();
        let sprung = |rows: u8| if settings.has_spring() { rows } else { 0 };
        // The rows that are locks unless they are springs, those that are springs, and those on the angle.
        let (axis, held, springs, angular) = match joint.kind {
            JointKind::Revolute => (Axis::World, 0b011, sprung(0b100), 0b111_100),
            JointKind::Prismatic => (Axis::Slide, 0b011, sprung(0b100), 0b000_010),
            JointKind::Wheel => (Axis::Slide, 0b001, sprung(0b100), 0b001_000),
            JointKind::Weld => (Axis::World, 0b111, sprung(0b111), 0b000_100),
            JointKind::Target => (Axis::World, 0b011, sprung(0b011), 0),
            // A length of 0 has no direction.
            JointKind::Distance if is_bare && joint.rest_length == 0.0 => (Axis::World, 0b011, sprung(0b011), 0),
            JointKind::Distance => (Axis::Rod, if is_bare { 0b010 } else { 0 }, sprung(0b010), 0),
        };
        let [min, max] = settings.limits.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]);
        let used = (held | springs)
            | u8::from(settings.motor.is_some_and(|[_, effort]| effort > 0.0)) << MOTOR
            | u8::from(min > if axis == Axis::Rod { 0.0 } else { f32::NEG_INFINITY }) << LOWER_LIMIT
            | u8::from(max < f32::INFINITY) << UPPER_LIMIT;
        Self { axis, used, locks: held & !springs, angular }
    }
}

/// A joint in records that each load as one vector. Masses are in the kernel's unit.
#[derive(Clone, Copy)]
pub(super) struct Member<T> {
    /// From what each body turns about to its anchor.
    pub arms: [T; 4],
    /// From the first anchor to the second, and the unit axis.
    pub gap_and_axis: [T; 4],
    /// Each side's velocity in the last step. One that is not dynamic keeps it in this. The first is followed by the
    /// angle, and the second by the stretch along the axis.
    pub before: [[T; 4]; 2],
    /// The spring's radians in a step and its damping ratio, and the motor's speed and most impulse.
    pub drive: [T; 4],
    /// The lower and the upper limit, and how far off a length and an angle may stay.
    pub limits: [T; 4],
    /// The impulse from which each row starts, and then the softness of a rod's first row, and the links' wobble.
    pub impulses: [[T; 4]; 2],
    pub layout: Layout,
    pub is_link: bool,
    /// Its place among the island's joints.
    pub number: u32,
    pub break_force: f32,
}

/// What is known of a joint besides its own data.
pub(super) struct Situation {
    pub number: u32,
    pub before: [DVec3; 2],
    /// That of the smaller dynamic body.
    pub extent: f64,
    /// The force for each unit of speed with which a rod's sway is damped.
    pub sway_damping: f64,
    pub wobble: f64,
    pub per_mass: f64,
}

#[inline(always)]
fn record<T: Scalar>([a, b, c, d]: [f64; 4]) -> [T; 4] {
    [T::rounded(a), T::rounded(b), T::rounded(c), T::rounded(d)]
}

impl<T: Scalar> Member<T> {
    /// What an empty lane holds.
    pub fn none() -> Self {
        let zero = [T::default(); 4];
        Self {
            arms: zero,
            gap_and_axis: zero,
            before: [zero; 2],
            drive: zero,
            limits: zero,
            impulses: [zero; 2],
            layout: Layout { axis: Axis::World, used: 0, locks: 0, angular: 0 },
            is_link: false,
            number: 0,
            break_force: 0.0,
        }
    }

    /// Returns about how far its locks are open.
    #[inline]
    pub fn opening(&self) -> f64 {
        let [x, y, axis_x, axis_y] = self.gap_and_axis.map(Into::into);
        let lengths = self.layout.locks & !self.layout.angular;
        let across = if lengths & 0b01 != 0 { (axis_x * y - axis_y * x).abs() } else { 0.0 };
        across + if lengths & 0b10 != 0 { self.before[1][3].into().abs() } else { 0.0 }
    }

    pub fn stop_wobbling(&mut self) {
        self.impulses[1][3] = T::default();
    }

    #[inline(always)]
    pub fn new(joint: &PlacedJoint, anchors: &Anchors, situation: &Situation, step: &StepContext) -> Self {
        let Situation { number, before: [a, b], extent, sway_damping, wobble, per_mass } = *situation;
        let Anchors { arms, gap, angle, .. } = *anchors;
        let mut layout = Layout::of(joint);
        let (axis, rest) = match layout.axis {
            Axis::World => (DVec2::X, 0.0),
            Axis::Slide => (anchors.axis, 0.0),
            Axis::Rod => (gap.normalize_or(DVec2::X), joint.rest_length.into()),
        };
        let mut sway_softness = 0.0;
        if layout.axis == Axis::Rod && sway_damping > 0.0 {
            layout.used |= 1;
            sway_softness = least(1.0 / (sway_damping * step.kick_time * per_mass), T::FASTEST);
        }

        let is_link = wobble > 0.0;
        // Links whose angle is locked cannot kink.
        let wobble = if layout.locks & layout.angular == 0 { wobble } else { 0.0 };

        let settings = &joint.settings;
        let [speed, effort] = settings.motor.unwrap_or_default();
        let [min, max] = settings.limits.unwrap_or_default();
        let phase = most(least(TAU * f64::from(settings.spring[0]) * step.dt, STIFFEST), T::SLOWEST);
        let per_force = step.kick_time * per_mass;
        let limit = |limit: f32| held_within(f64::from(limit) - rest, T::FASTEST);
        let impulse = |row: usize| held_within(f64::from(joint.state.loads[row]) * per_force, T::HARDEST);
        let speed_of = |speed: f64| held_within(speed, T::FASTEST);

        // Neither tolerance is finer than `f32` poses resolve.
        let ulps = 2.0 * f64::from(f32::EPSILON);
        let size = |vector: DVec2| vector.x.abs() + vector.y.abs();
        let magnitude =
            size(anchors.first) + size(gap) + (size(arms[0]) + size(arms[1])) * (1.0 + anchors.largest_angle);
        let tolerances = [most(extent * CLOSED, magnitude * ulps), most(CLOSED, anchors.largest_angle * ulps)];
        const { assert!(MOST_ROWS == 6) };
        Self {
            arms: record([arms[0].x, arms[0].y, arms[1].x, arms[1].y]),
            gap_and_axis: record([gap.x, gap.y, axis.x, axis.y]),
            before: [
                record([speed_of(a.x), speed_of(a.y), a.z, held_within(angle, T::FASTEST)]),
                record([speed_of(b.x), speed_of(b.y), b.z, axis.dot(gap) - rest]),
            ],
            drive: record([
                phase,
                least(settings.spring[1].into(), STIFFEST),
                speed.into(),
                f64::from(effort) * per_force,
            ]),
            limits: record([limit(min), limit(max), tolerances[0], tolerances[1]]),
            impulses: [
                record([impulse(0), impulse(1), impulse(2), impulse(3)]),
                record([impulse(4), impulse(5), sway_softness, least(wobble / per_mass, T::FASTEST)]),
            ],
            layout,
            is_link,
            number,
            break_force: settings.break_force,
        }
    }
}
