//! A joint as the user describes it.

use glam::Vec2;
use jostle_narrow::MAX_LENGTH;

use crate::base::error::{check_direction, check_not_negative, check_number, check_vector};
use crate::base::{BodyId, Error};

/// The kinds of joint. [`Joint`]'s constructors say what each does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// A hinge.
    Revolute,
    /// A slider.
    Prismatic,
    /// A slider on which the second body may also turn.
    Wheel,
    /// A rod, a rope or a spring between two points.
    Distance,
    /// Holds two bodies as one.
    Weld,
    /// Drags a body toward a point.
    Target,
}

/// A joint to insert. Points and axes are in world coordinates, with the bodies where they are at insertion.
///
/// Its angle and its travel are `b`'s relative to `a`. Both are 0 at insertion, where springs rest.
///
/// ```
/// # use jostle::{Body, Joint, Shape, World};
/// let mut world = World::builder().gravity([0.0, -10.0]).build()?;
/// let post = world.insert(Body::new(Shape::circle(0.1)?).fixed())?;
/// let flap = world.insert(Body::new(Shape::rect([2.0, 0.1])?).at([1.0, 0.0]).rigid(5.0))?;
/// let hinge = world.insert_joint(Joint::revolute(post, flap, [0.0, 0.0]).with_limits(-0.5, 0.5))?;
///
/// for _ in 0..60 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world.joint(hinge).unwrap().angle() + 0.5).abs() < 0.001);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub(crate) kind: JointKind,
    pub(crate) bodies: [BodyId; 2],
    pub(crate) points: [Vec2; 2],
    pub(crate) axis: Vec2,
    pub(crate) settings: Settings,
}

/// What can be changed while a joint runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Settings {
    pub limits: Option<[f32; 2]>,
    /// The speed and the most effort.
    pub motor: Option<[f32; 2]>,
    /// The frequency and the damping ratio. A frequency of 0 is no spring.
    pub spring: [f32; 2],
    pub break_force: f32,
    pub contacts: bool,
}

/// A drag at this frequency follows a hand closely, and lets a body hang only a centimetre low on Earth.
const TARGET_SPRING: [f32; 2] = [5.0, 1.0];

impl Joint {
    /// Pins two bodies together at a point, about which they may turn. Limits, a motor and a spring act on the angle.
    pub fn revolute(a: BodyId, b: BodyId, point: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Revolute, [a, b], [point.into(); 2], Vec2::X)
    }

    /// Lets `b` slide along an axis that turns with `a`, and not turn. Limits, a motor and a spring act on the travel.
    pub fn prismatic(a: BodyId, b: BodyId, point: impl Into<Vec2>, axis: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Prismatic, [a, b], [point.into(); 2], axis.into())
    }

    /// Lets the wheel `b` turn about a point, and slide along an axis that turns with `a`.
    ///
    /// Limits and a spring act on the travel, and a motor on the angle.
    pub fn wheel(a: BodyId, b: BodyId, point: impl Into<Vec2>, axis: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Wheel, [a, b], [point.into(); 2], axis.into())
    }

    /// Keeps a point of each body as far apart as they are now.
    ///
    /// Limits, a motor or a spring free the length and act on it. The limits are lengths, and alone they make a rope.
    pub fn distance(a: BodyId, b: BodyId, point_a: impl Into<Vec2>, point_b: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Distance, [a, b], [point_a.into(), point_b.into()], Vec2::X)
    }

    /// Holds two bodies together at a point, at their present angle. A spring lets both the point and the angle give.
    pub fn weld(a: BodyId, b: BodyId, point: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Weld, [a, b], [point.into(); 2], Vec2::X)
    }

    /// Grips a body at a point, and drags that to wherever [`set_target`](crate::World::set_target) says.
    ///
    /// It has a spring of 5 Hz with a damping ratio of 1, unless it is given another.
    pub fn target(body: BodyId, point: impl Into<Vec2>) -> Self {
        Self::new(JointKind::Target, [body; 2], [point.into(); 2], Vec2::X)
            .with_spring(TARGET_SPRING[0], TARGET_SPRING[1])
    }

    fn new(kind: JointKind, bodies: [BodyId; 2], points: [Vec2; 2], axis: Vec2) -> Self {
        let settings =
            Settings { limits: None, motor: None, spring: [0.0; 2], break_force: f32::INFINITY, contacts: false };
        Self { kind, bodies, points, axis, settings }
    }

    /// Keeps the angle, the travel or the length within a range. Either end may be infinite.
    #[must_use]
    pub fn with_limits(mut self, min: f32, max: f32) -> Self {
        self.settings.limits = Some([min, max]);
        self
    }

    /// Drives the joint at a speed, with at most this torque or force, which may be infinite. At a speed of 0 it brakes.
    #[must_use]
    pub fn with_motor(mut self, speed: f32, max_effort: f32) -> Self {
        self.settings.motor = Some([speed, max_effort]);
        self
    }

    /// Pulls the joint back to where it was at insertion, as hard as makes its two bodies alone ring at this frequency.
    ///
    /// A damping ratio of 0 rings for ever, and one of 1 just does not overshoot. A frequency of 0 is no spring.
    #[must_use]
    pub fn with_spring(mut self, hertz: f32, damping_ratio: f32) -> Self {
        self.settings.spring = [hertz, damping_ratio];
        self
    }

    /// Has a step remove the joint, and list it in [`broken`](crate::Frame::broken), if it would take a greater force.
    #[must_use]
    pub fn with_break_force(mut self, force: f32) -> Self {
        self.settings.break_force = force;
        self
    }

    /// Lets the two bodies be a pair. By default they pass through each other, and have no contact.
    #[must_use]
    pub fn with_contacts(mut self, contacts: bool) -> Self {
        self.settings.contacts = contacts;
        self
    }

    /// Checks all but the ids.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.points.iter().try_for_each(|&point| check_vector("joint point", point).map(drop))?;
        check_direction("joint axis", self.axis)?;
        self.settings.check(self.kind)
    }
}

impl Settings {
    pub fn has_spring(&self) -> bool {
        self.spring[0] > 0.0
    }

    pub fn check(&self, kind: JointKind) -> Result<(), Error> {
        if matches!(kind, JointKind::Weld | JointKind::Target) && (self.limits.is_some() || self.motor.is_some()) {
            return Err(Error::UnsuitableJoint {
                kind_name: kind.name(),
                setting: if self.limits.is_some() { "limits" } else { "a motor" },
            });
        }
        if let Some([min, max]) = self.limits {
            let is_limit = |limit: f32, open: f32| limit.abs() <= MAX_LENGTH || limit == open;
            check_number("lower limit", min, is_limit(min, f32::NEG_INFINITY), "from -1e9 to 1e9, or minus infinity")?;
            check_number("upper limit", max, is_limit(max, f32::INFINITY), "from -1e9 to 1e9, or infinity")?;
            check_number("upper limit", max, max >= min, "at least the lower limit")?;
            check_number("upper limit", max, max >= 0.0 || kind != JointKind::Distance, "a length, so not negative")?;
        }
        if let Some([speed, effort]) = self.motor {
            check_number("motor speed", speed, speed.abs() <= MAX_LENGTH, "from -1e9 to 1e9")?;
            check_number("motor effort", effort, effort >= 0.0, "0 or more")?;
        }
        check_not_negative("spring frequency", self.spring[0])?;
        check_not_negative("spring damping ratio", self.spring[1])?;
        check_number("break force", self.break_force, self.break_force >= 0.0, "0 or more").map(drop)
    }
}

impl JointKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Revolute => "revolute",
            Self::Prismatic => "prismatic",
            Self::Wheel => "wheel",
            Self::Distance => "distance",
            Self::Weld => "weld",
            Self::Target => "target",
        }
    }
}
