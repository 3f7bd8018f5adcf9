//! A contact that overlaps, taken out of its lane, since bounces are worked out one pair at a time.

use glam::{DVec2, DVec3};
use jostle_narrow::internal::{least, most};

use super::body::{GROUND, SolverBody};
use super::contacts::Contacts;
use super::kernel::{ContactBatch, NORMALS, TANGENT, Terms};
use super::lanes::Scalar;

/// The fields are those of [`ContactBatch`] and [`Contacts`].
pub(super) struct Overlap {
    pub batch: usize,
    pub lane: usize,
    /// Its number among the island's edges.
    pub edge: u32,
    pub bodies: [u32; 2],
    pub normal: DVec2,
    arms: [[f64; 2]; 3],
    pub gaps: [f64; 2],
    pub drift: [f64; 3],
    pub friction: f64,
    pub restitution: f64,
    pub skin: f64,
    pub weight: f64,
    pub resting_speed: f64,
    /// What the current phase of Poisson's rule has given on each row.
    pub phase_impulse: [f64; 3],
    /// All that bounces have given along the normal, at each point.
    pub impulse: [f64; 2],
}

impl Overlap {
    #[inline]
    pub fn new<T: Scalar>(
        (batch, contacts): (&ContactBatch<T>, &Contacts<T>),
        [number, lane]: [usize; 2],
        edge: u32,
        terms: Terms,
    ) -> Self {
        let own = |lanes: &T::Array| lanes[lane].into();
        Self {
            batch: number,
            lane,
            edge,
            bodies: [batch.bodies[0][lane], batch.bodies[1][lane]],
            normal: DVec2::new(own(&batch.normal[0]), own(&batch.normal[1])),
            arms: if terms.turning { batch.arms.each_ref().map(|[a, b]| [own(a), own(b)]) } else { [[0.0; 2]; 3] },
            gaps: [own(&contacts.gaps[0]), own(&contacts.gaps[1])],
            drift: [own(&contacts.drift[0]), own(&contacts.drift[1]), own(&contacts.drift[TANGENT])],
            friction: own(&contacts.friction),
            restitution: own(&contacts.restitution),
            skin: own(&contacts.skin),
            weight: own(&contacts.weight),
            resting_speed: own(&contacts.resting_speed),
            phase_impulse: [0.0; 3],
            impulse: [0.0; 2],
        }
    }

    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.bodies[0] == GROUND || self.bodies[1] == GROUND
    }

    #[inline]
    pub fn depth(&self) -> f64 {
        -least(self.gaps[0], self.gaps[1])
    }

    /// Yields the points that overlap.
    #[inline]
    pub fn points(&self) -> impl Iterator<Item = usize> + use<> {
        let gaps = self.gaps;
        NORMALS.into_iter().filter(move |&point| gaps[point] < 0.0)
    }

    #[inline]
    pub fn pair<'a>(&self, bodies: &'a [SolverBody]) -> [&'a SolverBody; 2] {
        [&bodies[self.bodies[0] as usize], &bodies[self.bodies[1] as usize]]
    }

    /// Returns the second surface's velocity against the first along a row, if the bodies have these velocities.
    #[inline]
    pub fn relative(&self, [a, b]: [DVec3; 2], row: usize) -> f64 {
        let [arm_a, arm_b] = self.arms[row];
        self.direction(row).dot(b.truncate() - a.truncate()) + (b.z * arm_b - a.z * arm_a) + self.drift[row]
    }

    #[inline]
    pub fn velocity(&self, bodies: &[SolverBody], row: usize) -> f64 {
        let [a, b] = self.pair(bodies);
        self.relative([a.velocity, b.velocity], row)
    }

    /// Returns whether it closes fast enough to bounce.
    #[inline]
    pub fn is_impact(&self, bodies: &[SolverBody]) -> bool {
        self.points().map(|point| -self.velocity(bodies, point)).fold(0.0, most) > self.resting_speed
    }

    /// Returns how much a unit impulse on a row changes that row's velocity.
    #[inline]
    pub fn compliance(&self, bodies: &[SolverBody], row: usize) -> f64 {
        let [a, b] = self.pair(bodies);
        let [arm_a, arm_b] = self.arms[row];
        // A normal is of unit length only to an `f32`, and the error would build up over many bounces.
        (a.inverse_mass + b.inverse_mass) * self.normal.length_squared()
            + a.inverse_inertia * arm_a * arm_a
            + b.inverse_inertia * arm_b * arm_b
    }

    /// Returns the push and the moment that a unit impulse on a row gives the second body, or takes from the first.
    #[inline]
    pub fn wrench(&self, row: usize, side: usize) -> DVec3 {
        self.direction(row).extend(self.arms[row][side])
    }

    /// Applies an impulse on a row to the velocities.
    #[inline]
    pub fn apply(&self, bodies: &mut [SolverBody], row: usize, impulse: f64) {
        for (side, impulse) in [(0, -impulse), (1, impulse)] {
            let body = &mut bodies[self.bodies[side] as usize];
            body.velocity += body.response(self.wrench(row, side) * impulse);
        }
    }

    #[inline]
    fn direction(&self, row: usize) -> DVec2 {
        if row == TANGENT { self.normal.perp() } else { self.normal }
    }
}
