//! Why a call was refused, and the checks that refuse it.

use glam::{DVec2, Vec2};
use jostle_narrow::MAX_LENGTH;

use super::{BodyId, JointId};

/// Why a call was refused. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shape or a ray could not be made. It lets `?` serve both crates in one function.
    #[error(transparent)]
    Narrow(#[from] jostle_narrow::Error),
    /// The id names no body in this world.
    #[error("no body has the id {0:?}; it was removed, or belongs to another world")]
    StaleId(BodyId),
    /// A number is NaN or out of its range.
    #[error("{name} is {value:?}; it must be {expected}")]
    #[non_exhaustive]
    InvalidNumber {
        /// Which argument it was.
        name: &'static str,
        /// What was given.
        value: f32,
        /// What would do.
        expected: &'static str,
    },
    /// A vector holds a NaN or is out of its range.
    #[error("{name} is ({:?}, {:?}); it must be {expected}", value.x, value.y)]
    #[non_exhaustive]
    InvalidVector {
        /// Which argument it was.
        name: &'static str,
        /// What was given.
        value: Vec2,
        /// What would do.
        expected: &'static str,
    },
    /// The body's shape cannot do what the body is asked to.
    #[error("this shape does not suit {role}; {expected}")]
    #[non_exhaustive]
    UnsuitableShape {
        /// What the body was to be.
        role: &'static str,
        /// What would do.
        expected: &'static str,
    },
    /// More pairs than the world's `max_pairs` have overlapping bounds in a step, or are neighbors in a query.
    #[error(
        "more than {max_pairs} pairs have overlapping bounds or are neighbors; spread the bodies, give them layers or \
         raise max_pairs"
    )]
    #[non_exhaustive]
    TooManyPairs {
        /// The limit in force.
        max_pairs: usize,
    },
    /// A step would have listed more swept hits than the limit allows.
    #[error(
        "more than max_hits = {max_hits} swept hits in one step; raise the limit, or rule pairs out with layers or groups"
    )]
    #[non_exhaustive]
    TooManyHits {
        /// The limit in force.
        max_hits: usize,
    },
    /// The world is full.
    #[error("a world holds at most {max_bodies} bodies")]
    #[non_exhaustive]
    TooManyBodies {
        /// The limit.
        max_bodies: usize,
    },
    /// Two slices that go together differ in length.
    #[error("there are {ids} ids and {values} {name}; give one for each id")]
    #[non_exhaustive]
    UnequalLengths {
        /// What the values are.
        name: &'static str,
        /// How many ids were given.
        ids: usize,
        /// How many values were given.
        values: usize,
    },
    /// A body cannot have the part that it was given.
    #[error("body {id:?} cannot be {role}; {expected}")]
    #[non_exhaustive]
    UnsuitableBody {
        /// Which body it is.
        id: BodyId,
        /// What it was to be.
        role: &'static str,
        /// What would do.
        expected: &'static str,
    },
    /// The id names no joint in this world.
    #[error("no joint has the id {0:?}; it broke, was removed, lost a body, or belongs to another world")]
    StaleJointId(JointId),
    /// A joint was given a setting that its kind does not have.
    #[error("a {kind_name} joint cannot have {setting}")]
    #[non_exhaustive]
    UnsuitableJoint {
        /// What kind it is.
        kind_name: &'static str,
        /// What it was given.
        setting: &'static str,
    },
}

/// Checks both coordinates at once, as integers: adding the headroom carries a larger magnitude, or a NaN, into the sign.
#[inline]
pub(crate) fn in_range(vector: Vec2) -> bool {
    const SIGNS: u64 = 1 << 63 | 1 << 31;
    const HEADROOM: u64 = (i32::MAX as u32 - MAX_LENGTH.to_bits()) as u64;
    let magnitudes = (u64::from(vector.y.to_bits()) << 32 | u64::from(vector.x.to_bits())) & !SIGNS;
    (magnitudes + (HEADROOM << 32 | HEADROOM)) & SIGNS == 0
}

/// Rounds a position or a velocity, holding each axis to the range that the world allows.
#[inline]
pub(crate) fn within_range(vector: DVec2) -> Vec2 {
    let limit = f64::from(MAX_LENGTH);
    Vec2::new(vector.x.clamp(-limit, limit) as f32, vector.y.clamp(-limit, limit) as f32)
}

#[inline]
pub(crate) fn check_vector(name: &'static str, value: Vec2) -> Result<Vec2, Error> {
    let expected = "from -1e9 to 1e9 on each axis";
    if in_range(value) { Ok(value) } else { Err(Error::InvalidVector { name, value, expected }) }
}

pub(crate) fn check_direction(name: &'static str, value: Vec2) -> Result<Vec2, Error> {
    let valid = value.is_finite() && value != Vec2::ZERO;
    if valid { Ok(value) } else { Err(Error::InvalidVector { name, value, expected: "finite and not zero" }) }
}

#[inline]
pub(crate) fn check_number(name: &'static str, value: f32, valid: bool, expected: &'static str) -> Result<f32, Error> {
    if valid { Ok(value) } else { Err(Error::InvalidNumber { name, value, expected }) }
}

#[inline]
pub(crate) fn check_angle(angle: f32) -> Result<f32, Error> {
    check_number("angle", angle, angle.is_finite(), "finite")
}

pub(crate) fn check_spin(spin: f32) -> Result<f32, Error> {
    check_number("spin", spin, spin.abs() <= MAX_LENGTH, "from -1e9 to 1e9")
}

pub(crate) fn check_not_negative(name: &'static str, value: f32) -> Result<f32, Error> {
    check_number(name, value, (0.0..=f32::MAX).contains(&value), "finite and not negative")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_check_agrees_with_comparing_floats() {
        let sizes = [0.0, 1.0, MAX_LENGTH, MAX_LENGTH.next_up(), f32::MAX, f32::INFINITY, f32::from_bits(u32::MAX)];
        let values = || sizes.into_iter().flat_map(|size| [size, -size]);
        for (x, y) in values().flat_map(|x| values().map(move |y| (x, y))) {
            assert_eq!(in_range(Vec2::new(x, y)), x.abs() <= MAX_LENGTH && y.abs() <= MAX_LENGTH, "{x}, {y}");
        }
    }
}
