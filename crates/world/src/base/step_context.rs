//! What a step does to every dynamic body.

use glam::{DVec2, Vec2};

use super::simd::VectorWidth;

#[derive(Clone, Copy)]
pub(crate) struct StepContext {
    pub dt: f64,
    pub per_dt: f64,
    /// For how long gravity acts: from the middle of the last step to the middle of this one. That keeps flight
    /// to one parabola however `dt` varies.
    pub kick_time: f64,
    /// The longer of this step and the last.
    pub longer_dt: f64,
    pub gravity: DVec2,
    /// The speed that gravity adds in `longer_dt`. It is the measure of what counts as slow.
    pub fall_speed: f64,
    /// The most passes that a solve may make.
    pub iterations: usize,
    pub width: VectorWidth,
}

impl StepContext {
    /// `last_dt` is that of the last step that took any time, or 0 if none has.
    pub fn new([last_dt, dt]: [f32; 2], gravity: Vec2, iterations: u32, width: VectorWidth) -> Self {
        let dt = f64::from(dt);
        let last_dt = if last_dt > 0.0 && dt > 0.0 { last_dt.into() } else { dt };
        let longer_dt = if last_dt > dt { last_dt } else { dt };
        let gravity = gravity.as_dvec2();
        Self {
            dt,
            per_dt: if dt > 0.0 { 1.0 / dt } else { 0.0 },
            kick_time: (last_dt + dt) / 2.0,
            longer_dt,
            gravity,
            fall_speed: gravity.length() * longer_dt,
            iterations: iterations as usize,
            width,
        }
    }
}
