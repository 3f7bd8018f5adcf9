//! Rays from one origin in columns, and a quick test of which of them may meet a body.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec2;
use jostle_narrow::Ray;

use crate::base::simd::load;
use crate::base::{Aabb, Slot, aabb};
use crate::bodies::Bodies;
use crate::bodies::record::{Form, RECT};

/// One for each bit of a mask.
pub(super) const MOST_RAYS: usize = 64;
/// 2^-19 of the lengths involved: more than the dozen roundings in an outline and its test can add up to.
const SLACK: f32 = 1.0 / (1 << 19) as f32;
/// Covers the squares that underflow. It only ever adds exact tests.
const LEAST_SLACK: f32 = 1e-15;

pub(super) struct Packet {
    pub origin: Vec2,
    len: usize,
    directions: [[f32; MOST_RAYS]; 2],
    lengths: [f32; MOST_RAYS],
}

/// What holds a body with room to spare, as seen from a packet's origin.
pub(super) enum Outline<'a> {
    Circle {
        center: Vec2,
        radius: f32,
    },
    Box(Slabs),
    /// A convex polygon's box, and its corners about its position before it is turned.
    Polygon {
        slabs: Slabs,
        corners: &'a [[f32; 2]],
        position: Vec2,
        rotation: Vec2,
        slack: f32,
    },
}

/// A box, in the frame of two axes that point away from the origin.
pub(super) struct Slabs {
    axes: [Vec2; 2],
    center: Vec2,
    half: Vec2,
}

impl Packet {
    /// Takes 1 to [`MOST_RAYS`] rays, and cuts them at `longest`.
    pub fn new(origin: Vec2, rays: &[Ray], longest: f32) -> Self {
        let mut directions = [[0.0; MOST_RAYS]; 2];
        let mut lengths = [0.0; MOST_RAYS];
        for (at, ray) in (0..MOST_RAYS).zip(rays) {
            [directions[0][at], directions[1][at]] = ray.direction().into();
            lengths[at] = if ray.length() < longest { ray.length() } else { longest };
        }
        Self { origin, len: rays.len(), directions, lengths }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn shorten(&mut self, at: usize, length: f32) {
        self.lengths[at] = length;
    }

    pub fn longest(&self) -> f32 {
        largest(|at| self.lengths[at])
    }

    pub fn bounds(&self) -> Aabb {
        let reach =
            |axis: usize, way: f32| largest(|at| way * self.directions[axis][at] * self.lengths[at]) * (1.0 + SLACK);
        aabb::padded(aabb::moved([-reach(0, -1.0), -reach(1, -1.0), reach(0, 1.0), reach(1, 1.0)], self.origin))
    }

    /// Returns a bit for each ray that is at least so long.
    #[inline(always)]
    pub fn reaching<S: Simd>(&self, simd: S, distance: f32) -> u64 {
        self.select(
            simd,
            #[inline(always)]
            |_, _, length| length.simd_ge(distance),
        )
    }

    /// Returns a bit for each ray that may meet the outline.
    #[inline(always)]
    pub fn crossing<S: Simd>(&self, simd: S, outline: &Outline<'_>) -> u64 {
        match *outline {
            Outline::Circle { center, radius } => self.crossing_circle(simd, center, radius),
            Outline::Box(ref slabs) => self.crossing_box(simd, slabs),
            Outline::Polygon { ref slabs, corners, position, rotation, slack } => {
                match self.crossing_box(simd, slabs) {
                    0 => 0,
                    in_box => in_box & self.parting(simd, corners, [position, rotation], slack),
                }
            }
        }
    }

    /// Measures from the center to the nearest point of each ray.
    #[inline(always)]
    fn crossing_circle<S: Simd>(&self, simd: S, center: Vec2, radius: f32) -> u64 {
        self.select(
            simd,
            #[inline(always)]
            |x, y, length| {
                let aside = x * center.y - y * center.x;
                let ahead = x * center.x + y * center.y;
                let beyond = ahead - ahead.max(0.0).min(length);
                (aside * aside + beyond * beyond).simd_le(radius * radius)
            },
        )
    }

    /// The separating-axis test of a segment and a box: on the box's axes, and then across the ray.
    #[inline(always)]
    fn crossing_box<S: Simd>(&self, simd: S, &Slabs { axes: [u, v], center, half }: &Slabs) -> u64 {
        // The sides that face the origin, which a ray must reach. From within a slab it has none to reach.
        let sides = Vec2::select(center.cmpgt(half), center - half, Vec2::NEG_INFINITY);
        self.select(
            simd,
            #[inline(always)]
            |x, y, length| {
                let along_u = x * u.x + y * u.y;
                let along_v = x * v.x + y * v.y;
                let aside = (along_u * center.y - along_v * center.x).abs();
                (along_u * length).simd_ge(sides.x)
                    & (along_v * length).simd_ge(sides.y)
                    & aside.simd_le(along_v.abs() * half.x + along_u.abs() * half.y)
            },
        )
    }

    /// Returns a bit for each ray whose line has corners on both sides.
    #[inline(always)]
    fn parting<S: Simd>(&self, simd: S, corners: &[[f32; 2]], [position, rotation]: [Vec2; 2], slack: f32) -> u64 {
        self.select(
            simd,
            #[inline(always)]
            |x, y, _| {
                let local_x = x * rotation.x + y * rotation.y;
                let local_y = y * rotation.x - x * rotation.y;
                let mut leftmost = S::f32s::splat(simd, f32::MIN);
                let mut rightmost = S::f32s::splat(simd, f32::MAX);
                for corner in corners {
                    let left = local_x * corner[1] - local_y * corner[0];
                    leftmost = leftmost.max(left);
                    rightmost = rightmost.min(left);
                }
                let aside = x * position.y - y * position.x;
                (leftmost + aside).simd_ge(-slack) & (rightmost + aside).simd_le(slack)
            },
        )
    }

    /// Returns a bit for each ray whose direction and length pass a test.
    #[inline(always)]
    fn select<S: Simd>(&self, simd: S, test: impl Fn(S::f32s, S::f32s, S::f32s) -> S::mask32s) -> u64 {
        let [x, y] = &self.directions;
        let mut bits = 0;
        for at in (0..self.len.min(MOST_RAYS)).step_by(S::f32s::LEN) {
            bits |= test(load(simd, x, at), load(simd, y, at), load(simd, &self.lengths, at)).to_bitmask() << at;
        }
        bits & u64::MAX >> (MOST_RAYS - self.len)
    }
}

/// Returns the largest value, or 0. Floats that are not negative compare as integers do, and those the compiler vectorises.
#[inline(always)]
fn largest(value: impl Fn(usize) -> f32) -> f32 {
    f32::from_bits((0..MOST_RAYS).fold(0, |largest, at| (value(at).to_bits() as i32).max(largest)) as u32)
}

impl<'a> Outline<'a> {
    /// `position` is the body's, less the origin.
    #[inline(always)]
    pub fn of(bodies: &'a Bodies, slot: Slot, position: Vec2) -> Self {
        let slack = |size: f32| (position.abs().element_sum() + size) * SLACK + LEAST_SLACK;
        let radius = f32::from_bits(bodies.records()[slot as usize][2]);
        if radius >= 0.0 {
            return Self::Circle { center: position, radius: radius + slack(radius) };
        }
        let [cos, sin, half_x, half_y] = bodies.rotations()[slot as usize];
        let rotation = Vec2::new(cos, sin);
        if radius == RECT {
            return Self::Box(Slabs::new(position, Vec2::new(half_x, half_y) + slack(half_x + half_y), rotation));
        }
        let [min_x, min_y, max_x, max_y] = bodies.bounds_at(slot, Vec2::ZERO);
        let [min, max] = [Vec2::new(min_x, min_y), Vec2::new(max_x, max_y)];
        let slack = slack(min.abs().max(max.abs()).element_sum());
        let slabs = Slabs::new(position + (min + max) * 0.5, (max - min) * 0.5 + slack, Vec2::X);
        match bodies.forms()[slot as usize] {
            Form::Polygon4 | Form::Polygon6 | Form::Polygon8 => {
                let hull = &bodies.hulls()[half_x.to_bits() as usize];
                Self::Polygon { slabs, corners: &hull.corners[..hull.count.into()], position, rotation, slack }
            }
            _ => Self::Box(slabs),
        }
    }
}

impl Slabs {
    #[inline(always)]
    fn new(center: Vec2, half: Vec2, axis: Vec2) -> Self {
        let along = Vec2::new(center.dot(axis), center.dot(axis.perp()));
        Self { axes: [axis * along.x.signum(), axis.perp() * along.y.signum()], center: along.abs(), half }
    }
}
