//! Makes an island's batches of contacts from its manifolds, a vector of them at a time.

use std::hint::black_box;

use glam::{DVec2, Vec2};
use jostle_narrow::internal::least;

use super::body::{GROUND, SolverBody};
use super::contacts::Contacts;
use super::island::Island;
use super::kernel::{ContactBatch, EMPTY, NORMALS, ROLLING, TANGENT, Terms};
use super::lanes::{Lanes, Scalar, gather, vectorized};
use super::manifold::Manifold;
use crate::base::buffer::{fit, refill};
use crate::base::{Slot, StepContext};
use crate::bodies::{Bodies, Finish};
use crate::surface::{RESTING_FALLS, held_within, skin};

/// However coarse the other body's position, a body rests no deeper than this share of its extent.
const DEEPEST_REST: f64 = 1.0 / 8.0;
/// The root of a friction that nothing can make slip, and whose product with an impulse is still a number.
const MOST_GRIP: f64 = 1024.0;

/// A color's manifolds lie far apart. Reading those of this many batches at once lets the waits for memory overlap.
const FETCHED_BATCHES: usize = 16;

/// What a contact needs to know of each of its two bodies, in records that each load as one vector.
#[derive(Clone, Copy, Default)]
pub(super) struct Side<T> {
    /// Its position, and the vector from there to its center of mass.
    place: [T; 4],
    /// On each axis, the size of the numbers whose rounding moves its outline. Then its extent and its skin. The extent
    /// is infinite for the ground, and for a body with none: both take their measure from the other side.
    size: [T; 4],
    /// The restitution, the root of the friction, the rolling resistance and the surface speed.
    finish: [T; 4],
    /// The inverse mass and inertia, the gravity scale, and half the extent if it turns or else infinity.
    mass: [T; 4],
}

#[inline(always)]
fn record<T: Scalar>([a, b, c, d]: [f32; 4]) -> [T; 4] {
    [T::rounded(a.into()), T::rounded(b.into()), T::rounded(c.into()), T::rounded(d.into())]
}

#[inline]
fn finish<T: Scalar>(finish: Finish) -> [T; 4] {
    let mut record = record([finish.restitution, 0.0, finish.rolling_resistance, finish.surface_speed]);
    record[1] = T::rounded(least(f64::from(finish.friction).sqrt(), MOST_GRIP));
    record
}

impl<T: Scalar> Side<T> {
    #[inline]
    fn of_body(bodies: &Bodies, body: &SolverBody, unit_mass: f64) -> Self {
        let dynamics = bodies.dynamics(body.slot);
        let position = bodies.position(body.slot);
        let mut arm = Vec2::ZERO;
        let coarsest = bodies.wrap().coarsest(position);
        let mut magnitude = coarsest;
        if body.turns() {
            let pose = bodies.pose(body.slot);
            arm = dynamics.arm(pose.rotation()).as_vec2();
            magnitude += pose.angle().abs() * body.radius;
        }
        let extent = if body.extent > 0.0 { body.extent } else { f32::INFINITY };
        let rolling_radius = if body.turns() { f64::from(body.extent) / 2.0 } else { f64::INFINITY };
        Self {
            place: record([position.x, position.y, arm.x, arm.y]),
            size: record([magnitude.x, magnitude.y, extent, skin(body.extent, coarsest)]),
            finish: finish(dynamics.finish),
            mass: [
                T::rounded(body.inverse_mass * unit_mass),
                T::rounded(body.inverse_inertia * unit_mass),
                T::rounded(body.gravity_scale.into()),
                T::rounded(rolling_radius),
            ],
        }
    }

    /// Returns the second side of a manifold between dynamic bodies, at the image that the first side touches.
    fn at_image(mut self, bodies: &Bodies, manifold: &Manifold) -> Self {
        let [first, second] = manifold.slots.map(|slot| bodies.position(slot));
        let image = bodies.image_at(manifold.slots[1], second, first.as_dvec2() + manifold.middle());
        self.place[0] = T::rounded(image.x.into());
        self.place[1] = T::rounded(image.y.into());
        self
    }

    /// Returns the side of a body that is not dynamic, as one that touches it sees it.
    fn of_ground(bodies: &Bodies, slot: Slot, touching: &Self) -> Self {
        let magnitude = bodies.carry_start(slot).abs();
        Self {
            place: touching.place,
            size: record([magnitude.x, magnitude.y, f32::INFINITY, touching.size[3].into() as f32]),
            finish: finish(Finish::of(bodies.cold(slot))),
            mass: record([0.0, 0.0, 0.0, f32::INFINITY]),
        }
    }
}

/// Takes four numbers from each lane's manifold.
#[inline(always)]
fn fields<T: Scalar, L: Lanes<T>>(zero: L, manifolds: &[&Manifold; 8], pick: fn(&Manifold) -> [f32; 4]) -> [L; 4] {
    let mut records = [[T::default(); 4]; 8];
    for lane in 0..T::LANES {
        records[lane] = record(pick(manifolds[lane]));
    }
    zero.gather(
        #[inline(always)]
        |lane| &records[lane],
    )
}

impl<T: Scalar, L: Lanes<T>> Island<'_, T, L> {
    pub fn prepare_contacts(&mut self) {
        let Self { zero, scene, step, unit_mass, .. } = *self;
        let Self { members, bodies, order, coloring, kernel, contacts, sides, summary, .. } = self;
        let (dynamic, grounded) = members.edges.split_at(members.first_grounded);
        order.clear();
        coloring.place(bodies.len(), dynamic, 0, T::LANES, order);
        self.first_grounded = order.len() / T::LANES;
        coloring.place(bodies.len(), grounded, dynamic.len() as u32, T::LANES, order);
        fit(&mut kernel.contacts, order.len() / T::LANES);
        fit(contacts, order.len() / T::LANES);
        if order.is_empty() {
            return;
        }
        let side_of = |body: &SolverBody| Side::of_body(scene, body, unit_mass);
        // A small island has hardly more contacts than bodies, so it makes each side where it is needed.
        if T::LANES > 1 {
            refill(sides, 1, Side::default());
            sides.extend(bodies[1..].iter().map(side_of));
        }
        let nobody = Side::default();

        let terms = kernel.terms;
        let batches = kernel.contacts.iter_mut().zip(contacts.iter_mut()).zip(order.chunks_exact(T::LANES));
        let first_grounded = self.first_grounded;
        // Only turning asks where a body is.
        let has_images = terms.turning && !scene.wrap().is_open();
        vectorized!(zero, {
            let mut ground = [Side::default(); 8];
            for (number, ((batch, contacts), lanes)) in batches.enumerate() {
                if T::LANES > 1 && number % FETCHED_BATCHES == 0 {
                    let ahead = order[number * T::LANES..].iter().take(FETCHED_BATCHES * T::LANES);
                    black_box(ahead.filter(|&&at| at != EMPTY).fold(0, |sum, &at| sum ^ members.manifold(at).slots[0]));
                }
                let mut manifolds = [&Manifold::NONE; 8];
                let mut pair = [[&nobody; 8]; 2];
                let own;
                batch.bodies = Default::default();
                for (lane, &at) in lanes.iter().enumerate().filter(|&(_, &at)| at != EMPTY) {
                    manifolds[lane] = members.manifold(at);
                    for (side, body) in members.edges[at as usize].bodies.into_iter().enumerate() {
                        batch.bodies[side][lane] = body;
                        pair[side][lane] = sides.get(body as usize).unwrap_or(&nobody);
                    }
                }
                if T::LANES == 1 {
                    own = batch
                        .bodies
                        .map(|body| if body[0] == GROUND { nobody } else { side_of(&bodies[body[0] as usize]) });
                    [pair[0][0], pair[1][0]] = own.each_ref();
                }
                let grounded = if number < first_grounded { 0 } else { lanes.partition_point(|&at| at != EMPTY) };
                let (ground, images) = ground.split_at_mut(grounded);
                if has_images && grounded == 0 {
                    for (lane, image) in images.iter_mut().enumerate().take(lanes.partition_point(|&at| at != EMPTY)) {
                        *image = pair[1][lane].at_image(scene, manifolds[lane]);
                        pair[1][lane] = image;
                    }
                }
                for (lane, ground) in ground.iter_mut().enumerate() {
                    let side = usize::from(batch.bodies[0][lane] != GROUND);
                    *ground = Side::of_ground(scene, manifolds[lane].slots[side], pair[1 - side][lane]);
                    pair[side][lane] = ground;
                }
                fill(zero, (batch, contacts), (&manifolds, &pair), terms, summary.is_grounded, step);
                for (lane, manifold) in manifolds[..grounded].iter().enumerate() {
                    let side = usize::from(batch.bodies[0][lane] != GROUND);
                    for (drift, speed) in contacts.drift.iter_mut().zip(ground_drift(scene, manifold, side, step)) {
                        drift[lane] = T::rounded(held_within(drift[lane].into() + speed, T::FASTEST));
                    }
                }
                summary.include(zero, batch, contacts, terms);
            }
        });
    }
}

/// Returns what the motion of the body on one side, which is not dynamic, adds to each row's relative velocity.
fn ground_drift(bodies: &Bodies, manifold: &Manifold, side: usize, step: &StepContext) -> [f64; 4] {
    let slot = manifold.slots[side];
    let origin = bodies.position(manifold.slots[1 - side]).as_dvec2();
    let offset = origin - bodies.image_at(slot, bodies.carry_start(slot), origin + manifold.middle()).as_dvec2();
    let velocity = |point: DVec2| bodies.ground_velocity(slot, point + offset, step.per_dt);
    let normal = manifold.normal.as_dvec2();
    let [first, second] = manifold.points.map(|point| point.as_dvec2());
    let sliding = normal.perp_dot(velocity(first.midpoint(second)));
    let drift = [normal.dot(velocity(first)), normal.dot(velocity(second)), sliding, bodies.ground_spin(slot).into()];
    drift.map(|speed| if side == 0 { -speed } else { speed })
}

#[inline(always)]
fn fill<T: Scalar, L: Lanes<T>>(
    zero: L,
    (batch, contacts): (&mut ContactBatch<T>, &mut Contacts<T>),
    (manifolds, [a, b]): (&[&Manifold; 8], &[[&Side<T>; 8]; 2]),
    terms: Terms,
    is_grounded: bool,
    step: &StepContext,
) {
    let infinity = zero.constant(f64::INFINITY);
    let [x, y, first_gap, second_gap] =
        fields(zero, manifolds, |each| [each.normal.x, each.normal.y, each.gaps[0], each.gaps[1]]);
    batch.normal = [x.lanes(), y.lanes()];
    contacts.gaps = [first_gap.lanes(), second_gap.lanes()];
    let has_second = second_gap.below(infinity);

    let mass = [gather!(zero, a, mass), gather!(zero, b, mass)];
    let finish = [gather!(zero, a, finish), gather!(zero, b, finish)];
    batch.inverse_mass = [mass[0][0].lanes(), mass[1][0].lanes()];
    if terms.turning {
        batch.inverse_inertia = [mass[0][1].lanes(), mass[1][1].lanes()];
        let points =
            fields(zero, manifolds, |each| [each.points[0].x, each.points[0].y, each.points[1].x, each.points[1].y]);
        let place = [gather!(zero, a, place), gather!(zero, b, place)];
        for side in 0..2 {
            // The points are measured from the first side's position.
            let center = [place[side][0] - place[0][0] + place[side][2], place[side][1] - place[0][1] + place[side][3]];
            let mut along = zero;
            for row in NORMALS {
                let arm = [points[2 * row] - center[0], points[2 * row + 1] - center[1]];
                batch.arms[row][side] = (arm[0] * y - arm[1] * x).lanes();
                along = along + (arm[0] * x + arm[1] * y);
            }
            batch.arms[TANGENT][side] = (along * zero.constant(0.5)).lanes();
        }
        let radius = mass[0][3].least(mass[1][3]);
        let rolling = (finish[0][2].most(finish[1][2]) * radius).least(zero.constant(T::FASTEST));
        batch.rolling = L::select(radius.below(infinity), rolling, zero).lanes();
    }
    batch.prepare(zero, terms, has_second);

    let size = [gather!(zero, a, size), gather!(zero, b, size)];
    let extent = size[0][2].least(size[1][2]);
    let extent = L::select(extent.below(infinity), extent, zero);
    let magnitude = (size[0][0] * x.abs() + size[0][1] * y.abs()).most(size[1][0] * x.abs() + size[1][1] * y.abs());
    let grain = magnitude * zero.constant(f32::EPSILON.into());
    let own_skin = L::select(size[1][2].below(size[0][2]), size[1][3], size[0][3]);
    let skin = own_skin.most((grain + grain).least(extent * zero.constant(DEEPEST_REST)));
    contacts.extent = extent.lanes();
    contacts.skin = skin.lanes();
    contacts.grain = grain.least(skin * zero.constant(0.5)).lanes();

    let mut load = fields(zero, manifolds, |each| each.load);
    let was_pressed = !load[0].below(zero);
    let whole = load[0].most(zero) + load[1].most(zero);
    load[0] = L::select(has_second, load[0].most(zero), whole);
    load[1] = L::select(has_second, load[1].most(zero), zero);
    contacts.load = [load[0].lanes(), load[1].lanes(), load[TANGENT].lanes(), load[ROLLING].lanes()];
    contacts.drift = [zero.lanes(), zero.lanes(), (finish[0][3] + finish[1][3]).lanes(), zero.lanes()];
    contacts.friction = (finish[0][1] * finish[1][1]).lanes();
    contacts.held = zero.lanes();

    let restitution = finish[0][0].most(finish[1][0]);
    let gravity = x * zero.constant(step.gravity.x) + y * zero.constant(step.gravity.y);
    contacts.restitution = restitution.lanes();
    contacts.weight = (gravity * (mass[0][2] - mass[1][2])).lanes();
    let weight = gravity.abs() * mass[0][2].abs().most(mass[1][2].abs());
    let pressing = if is_grounded { weight.most(whole) } else { whole };
    // A force of the user's own would otherwise bounce a body off what it leans on, again and again.
    let is_leaning = was_pressed & restitution.below(zero.constant(1.0));
    let creep = L::select(is_leaning, skin * zero.constant(step.per_dt), zero);
    let resting_speed = (pressing * zero.constant(RESTING_FALLS * step.longer_dt)).most(creep);
    contacts.resting_speed = L::select(zero.below(restitution), resting_speed, infinity).lanes();
}
