//! Makes solver bodies and constraints from bodies and manifolds.

use glam::{DVec2, DVec3, Vec2};
use jostle_narrow::internal::{least, most};

use super::constraint::{Constraint, GROUND, NORMALS, ROLLING, SolverBody, TANGENT};
use super::manifold::Manifold;
use crate::base::{Slot, StepContext};
use crate::bodies::{Bodies, Finish};
use crate::surface::{Material, held_within, skin};

/// However coarse the other body's position, a body rests no deeper than this share of its extent.
const DEEPEST_REST: f32 = 1.0 / 8.0;
/// Far above any speed that a body can have, and within an `f32` however it is summed.
pub(super) const FASTEST: f64 = 1e30;

/// What a constraint needs to know of each of its two bodies, and no later stage does.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    position: Vec2,
    /// From its position to its center of mass.
    arm: Vec2,
    /// On each axis, the size of the numbers whose rounding moves its outline.
    magnitude: Vec2,
    finish: Finish,
    /// Infinite for the ground, and for a body with no extent: both take their measure from the other side.
    extent: f32,
    skin: f32,
    /// Half the extent of a body that turns, and otherwise infinite.
    rolling_radius: f32,
}

#[inline]
pub(super) fn body(bodies: &Bodies, slot: Slot) -> (SolverBody, Side) {
    let dynamics = bodies.dynamics(slot);
    let motion = bodies.motion(slot);
    let pose = bodies.pose(slot);
    let body = SolverBody {
        velocity: motion.velocity.extend(motion.spin).as_dvec3(),
        correction: DVec3::ZERO,
        inverse_mass: dynamics.inverse_mass,
        inverse_inertia: dynamics.inverse_inertia,
        speed: motion.velocity.as_dvec2().length() as f32,
        gravity_scale: dynamics.gravity_scale,
        extent: dynamics.extent,
        radius: dynamics.radius,
        dullest: 1.0,
        footholds: 0,
        slot,
        is_bouncing: false,
        unrest: Default::default(),
    };
    let side = Side {
        position: pose.position(),
        arm: dynamics.arm(pose.rotation()).as_vec2(),
        magnitude: pose.position().abs() + if dynamics.turns() { motion.angle.abs() * dynamics.radius } else { 0.0 },
        finish: dynamics.finish,
        extent: if dynamics.extent > 0.0 { dynamics.extent } else { f32::INFINITY },
        skin: skin(dynamics.extent, pose.position()),
        rolling_radius: if dynamics.turns() { dynamics.extent / 2.0 } else { f32::INFINITY },
    };
    (body, side)
}

/// `numbers` are those of the manifold's bodies among the `sides`.
#[inline]
pub(super) fn constraint(
    bodies: &Bodies,
    manifold: &Manifold,
    numbers: [u32; 2],
    sides: &[Side],
    step: &StepContext,
) -> Constraint {
    let [a, b] = [&sides[numbers[0] as usize], &sides[numbers[1] as usize]];
    match numbers {
        [GROUND, _] => against_ground(bodies, manifold, numbers, b, step),
        [_, GROUND] => against_ground(bodies, manifold, numbers, a, step),
        _ => between(manifold, numbers, [a, b], b.position - a.position),
    }
}

fn against_ground(
    bodies: &Bodies,
    manifold: &Manifold,
    numbers: [u32; 2],
    own: &Side,
    step: &StepContext,
) -> Constraint {
    let is_first = numbers[0] == GROUND;
    let slot = manifold.slots[usize::from(!is_first)];
    let origin = bodies.carry_start(slot);
    let ground = Side {
        magnitude: origin.abs(),
        finish: Finish::of(bodies.cold(slot)),
        extent: f32::INFINITY,
        rolling_radius: f32::INFINITY,
        ..*own
    };
    let mut constraint = between(manifold, numbers, if is_first { [&ground, own] } else { [own, &ground] }, Vec2::ZERO);

    let normal = manifold.normal.as_dvec2();
    let points = manifold.points.map(|point| point.as_dvec2() + (own.position.as_dvec2() - origin.as_dvec2()));
    let velocity = |arm: DVec2| bodies.ground_velocity(slot, arm, step.per_dt);
    let drift = |speed: f64| held_within(if is_first { -speed } else { speed }, FASTEST) as f32;
    NORMALS.into_iter().for_each(|point| constraint.drift[point] = drift(normal.dot(velocity(points[point]))));
    constraint.drift[TANGENT] += drift(normal.perp_dot(velocity(points[0].midpoint(points[1]))));
    constraint.drift[ROLLING] = drift(bodies.ground_spin(slot).into());
    constraint
}

/// `offset` leads from the manifold's origin, which is the first side's position, to the second side's.
#[inline(always)]
fn between(manifold: &Manifold, numbers: [u32; 2], [a, b]: [&Side; 2], offset: Vec2) -> Constraint {
    let smaller = |a: f32, b: f32| if a < b { a } else { b };
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    let Manifold { normal, points: [first, second], gaps, .. } = *manifold;
    let centers = [a.arm, offset + b.arm];
    let across = |point: Vec2| [(point - centers[0]).perp_dot(normal), (point - centers[1]).perp_dot(normal)];
    let middle = first.midpoint(second);

    let (extent, own_skin) = if b.extent < a.extent { (b.extent, b.skin) } else { (a.extent, a.skin) };
    let extent = if extent < f32::INFINITY { extent } else { 0.0 };
    let grain = larger(a.magnitude.dot(normal.abs()), b.magnitude.dot(normal.abs())) * f32::EPSILON;
    let skin = larger(own_skin, smaller(2.0 * grain, extent * DEEPEST_REST));

    let Material { restitution, friction } = Material::of([a.finish, b.finish]);
    let resistance = most(a.finish.rolling_resistance.into(), b.finish.rolling_resistance.into());
    let radius = smaller(a.rolling_radius, b.rolling_radius);
    let mut load = manifold.load.unwrap_or_default();
    if gaps[1] == f32::INFINITY {
        load[0] += std::mem::take(&mut load[1]);
    }
    Constraint {
        bodies: numbers,
        normal,
        arms: [across(first), across(second), [(middle - centers[0]).dot(normal), (middle - centers[1]).dot(normal)]],
        gaps,
        drift: [0.0, 0.0, a.finish.surface_speed + b.finish.surface_speed, 0.0],
        load,
        friction: friction as f32,
        rolling: if radius < f32::INFINITY { least(resistance * f64::from(radius), FASTEST) as f32 } else { 0.0 },
        restitution: restitution as f32,
        extent,
        skin,
        grain: smaller(grain, skin / 2.0),
        closing: 0.0,
        was_pressed: manifold.load.is_some(),
        is_held: false,
        impulse: [0.0; 2],
    }
}
