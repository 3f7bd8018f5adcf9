//! The solver's view of a body and of a contact.

use glam::{DVec2, DVec3, Vec2};
use jostle_narrow::internal::least;

/// The solver body that stands for every body that is not dynamic. Their motion is in each constraint's `drift`.
pub(super) const GROUND: u32 = 0;

/// A constraint's rows: along the normal at its first and second point, across it, and about the axis.
pub(super) const NORMALS: [usize; 2] = [0, 1];
pub(super) const TANGENT: usize = 2;
pub(super) const ROLLING: usize = 3;

/// A dynamic body that has a constraint. Motions are `[x, y, angle]`, of the center of mass.
#[derive(Clone, Copy, Default)]
pub(super) struct SolverBody {
    pub velocity: DVec3,
    /// How far the step moves it besides.
    pub correction: DVec3,
    pub inverse_mass: f64,
    /// 0 if contacts do not turn it.
    pub inverse_inertia: f64,
    /// Its speed before the solve, which is what it looked ahead for.
    pub speed: f32,
    pub gravity_scale: f32,
    /// The shape's smallest extent.
    pub extent: f32,
    /// How far the shape reaches from the center of mass.
    pub radius: f32,
    /// The least restitution among the contacts that it touches.
    pub dullest: f32,
    /// At how many points it overlaps the ground.
    pub footholds: u8,
    pub slot: u32,
    /// Whether it has just bounced, or is about to.
    pub is_bouncing: bool,
    pub unrest: Unrest,
}

/// What a body's island says about its going to sleep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Unrest {
    /// It is too fast, or touches a surface that moves.
    #[default]
    Moving,
    /// It is slow, but some overlap is deeper than at rest.
    Squeezed,
    Calm,
}

impl SolverBody {
    #[inline]
    pub fn turns(&self) -> bool {
        self.inverse_inertia > 0.0
    }

    /// Returns the change of motion that an impulse and its moment give.
    #[inline]
    pub fn response(&self, impulse: DVec2, moment: f64) -> DVec3 {
        (impulse * self.inverse_mass).extend(moment * self.inverse_inertia)
    }

    /// Returns the product of two motions, weighted by mass and inertia: twice the kinetic energy, if they are one.
    #[inline]
    pub fn inner(&self, a: DVec3, b: DVec3) -> f64 {
        let turning = if self.turns() { a.z * b.z / self.inverse_inertia } else { 0.0 };
        a.truncate().dot(b.truncate()) / self.inverse_mass + turning
    }

    /// Returns at least how far a motion takes any point of the body.
    #[inline]
    pub fn reach(&self, motion: DVec3) -> f64 {
        motion.x.abs() + motion.y.abs() + motion.z.abs() * f64::from(self.radius)
    }
}

/// A contact of one or two points between two convex parts.
#[derive(Clone, Copy, Default)]
pub(super) struct Constraint {
    /// Solver bodies. At most one is the ground.
    pub bodies: [u32; 2],
    /// From the first body toward the second.
    pub normal: Vec2,
    /// For the normal rows and the tangent: each body's lever arm.
    pub arms: [[f32; 2]; 3],
    /// Negative in an overlap, and infinite for a second point that is not there.
    pub gaps: [f32; 2],
    /// For each row, the relative velocity that no impulse changes: of the ground, and of conveyors.
    pub drift: [f32; 4],
    /// For each row, the relative acceleration that its force alone would give: the last step's, and then this one's.
    pub load: [f32; 4],
    pub friction: f32,
    /// The most moment that resists rolling, for each unit of normal force.
    pub rolling: f32,
    pub restitution: f32,
    /// The smallest extent of the dynamic bodies.
    pub extent: f32,
    pub skin: f32,
    /// How coarsely `f32` positions resolve a gap.
    pub grain: f32,
    /// How fast the bodies closed before the solve.
    pub closing: f32,
    /// Whether it took any impulse in the last step, a bounce included.
    pub was_pressed: bool,
    /// Whether the velocity solve holds it.
    pub is_held: bool,
    /// All that this step has given along the normal, at each point.
    pub impulse: [f64; 2],
}

impl Constraint {
    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.bodies[0] == GROUND || self.bodies[1] == GROUND
    }

    #[inline]
    pub fn gap(&self) -> f64 {
        least(self.gaps[0].into(), self.gaps[1].into())
    }

    #[inline]
    pub fn has_point(&self, point: usize) -> bool {
        self.gaps[point] < f32::INFINITY
    }

    #[inline]
    pub fn pair<'a>(&self, bodies: &'a [SolverBody]) -> [&'a SolverBody; 2] {
        [&bodies[self.bodies[0] as usize], &bodies[self.bodies[1] as usize]]
    }

    /// Returns the second motion against the first, for each row.
    #[inline]
    pub fn relative(&self, a: DVec3, b: DVec3) -> [f64; 4] {
        let normal = self.normal.as_dvec2();
        let linear = b.truncate() - a.truncate();
        let along = normal.dot(linear);
        let turning = |row: usize| b.z * f64::from(self.arms[row][1]) - a.z * f64::from(self.arms[row][0]);
        [along + turning(0), along + turning(1), normal.perp_dot(linear) + turning(TANGENT), b.z - a.z]
    }

    /// Returns the second surface's velocity against the first, for each row.
    #[inline]
    pub fn velocity(&self, bodies: &[SolverBody]) -> [f64; 4] {
        let [a, b] = self.pair(bodies);
        let relative = self.relative(a.velocity, b.velocity);
        let drift = |row: usize| relative[row] + f64::from(self.drift[row]);
        [drift(0), drift(1), drift(TANGENT), drift(ROLLING)]
    }

    /// Returns how fast the faster point closes, from the rows' [`velocity`](Self::velocity).
    #[inline]
    pub fn closing_speed(&self, velocity: [f64; 4]) -> f64 {
        -if self.has_point(1) { least(velocity[0], velocity[1]) } else { velocity[0] }
    }

    /// Returns how much a unit impulse on a normal row or the tangent changes that row's velocity.
    #[inline]
    pub fn compliance(&self, bodies: &[SolverBody], row: usize) -> f64 {
        let [a, b] = self.pair(bodies);
        let [arm_a, arm_b] = self.arms[row].map(f64::from);
        // A normal is of unit length only to an `f32`, and the error would build up over many bounces.
        (a.inverse_mass + b.inverse_mass) * self.normal.as_dvec2().length_squared()
            + a.inverse_inertia * arm_a * arm_a
            + b.inverse_inertia * arm_b * arm_b
    }

    /// Returns what an impulse on a normal row or the tangent does to each body.
    #[inline]
    pub fn responses(&self, bodies: &[SolverBody], row: usize, impulse: f64) -> [DVec3; 2] {
        let [a, b] = self.pair(bodies);
        let direction = if row == TANGENT { self.normal.perp() } else { self.normal }.as_dvec2();
        let [arm_a, arm_b] = self.arms[row].map(f64::from);
        [a.response(direction * -impulse, arm_a * -impulse), b.response(direction * impulse, arm_b * impulse)]
    }

    /// Applies an impulse on a normal row or the tangent to the velocities.
    #[inline]
    pub fn apply(&self, bodies: &mut [SolverBody], row: usize, impulse: f64) {
        let responses = self.responses(bodies, row, impulse);
        bodies[self.bodies[0] as usize].velocity += responses[0];
        bodies[self.bodies[1] as usize].velocity += responses[1];
    }
}
