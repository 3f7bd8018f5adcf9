//! The solver's view of a body and of a contact.

use glam::DVec2;

use crate::base::Slot;

/// The node that stands for every body that is not dynamic. It never moves: their motion is in each row's `surface_velocity`.
pub(super) const GROUND: u32 = 0;

/// A dynamic body that has a contact.
#[derive(Clone, Copy, Default)]
pub(super) struct SolverBody {
    /// What is being solved for: the velocity, and later the push.
    pub motion: DVec2,
    pub inverse_mass: f64,
    /// The motion after the bounces.
    pub bounced: DVec2,
    /// The motion before the warm start.
    pub cold: DVec2,
    /// The velocity before the step.
    pub velocity: DVec2,
    pub slot: Slot,
    /// The shape's smallest extent.
    pub extent: f32,
    /// The least restitution among its rows.
    pub dullest: f64,
}

/// A contact that keeps two nodes from closing.
#[derive(Clone, Copy, Default)]
pub(super) struct Constraint {
    /// The first is never the ground.
    pub nodes: [u32; 2],
    /// From the first node toward the second.
    pub normal: DVec2,
    /// The impulse that changes the nodes' relative speed by 1.
    pub mass: f64,
    pub friction: f64,
    /// The least relative motion of the nodes along the normal, and the motion across it that friction aims for.
    pub target: DVec2,
    /// What the row has given the second node, along the normal and across it.
    pub impulse: DVec2,
    /// How the last pass changed the impulse.
    pub change: DVec2,
    /// The direction in which the passes have been taking the impulse.
    pub trend: DVec2,
    /// The second surface's velocity against the first that is not the nodes' own, along the normal and across it.
    pub surface_velocity: DVec2,
    /// How much deeper the overlap is than one at rest. It is negative if the bodies may still sink.
    pub penetration: f64,
    /// A penetration smaller than this, either way, is left alone.
    pub slack: f64,
    /// The step of a position's last digit, or more.
    pub grain: f64,
    /// Bodies that close no faster than this do not bounce.
    pub resting_speed: f64,
    /// How fast the bodies closed before their first bounce, or 0 if there was none.
    pub impact: f64,
    pub restitution: f64,
    /// Where the row's link is in the list.
    pub link: u32,
}

impl Constraint {
    /// Returns the second node's motion against the first, along the normal and across it.
    #[inline(always)]
    pub fn relative(&self, nodes: &[SolverBody]) -> DVec2 {
        self.resolve(nodes[self.nodes[1] as usize].motion - nodes[self.nodes[0] as usize].motion)
    }

    /// Returns a vector's parts along the normal and across it.
    #[inline(always)]
    pub fn resolve(&self, vector: DVec2) -> DVec2 {
        DVec2::new(self.normal.dot(vector), self.normal.perp_dot(vector))
    }

    /// Gives the second node an impulse, along the normal and across it, and the first the opposite.
    #[inline(always)]
    pub fn apply(&self, nodes: &mut [SolverBody], impulse: DVec2) {
        let impulse = self.normal * impulse.x + self.normal.perp() * impulse.y;
        let first = &mut nodes[self.nodes[0] as usize];
        first.motion -= impulse * first.inverse_mass;
        let second = &mut nodes[self.nodes[1] as usize];
        second.motion += impulse * second.inverse_mass;
    }

    #[inline(always)]
    pub fn is_grounded(&self) -> bool {
        self.nodes[1] == GROUND
    }
}
