//! What a step does to every dynamic body.

use glam::{DVec2, Vec2};

#[derive(Clone, Copy)]
pub(crate) struct StepContext {
    pub dt: f64,
    /// The velocity that gravity adds.
    pub fall: DVec2,
}

impl StepContext {
    pub fn new(dt: f32, gravity: Vec2) -> Self {
        Self { dt: dt.into(), fall: gravity.as_dvec2() * f64::from(dt) }
    }
}
