//! A closed form for the commonest touch of all: a box, a circle or an upright capsule beside an unturned tile.
//!
//! Each is a box along the axes, grown by a radius. The gap between two such boxes is found axis by axis.

use glam::{DVec2, Vec2};
use jostle_narrow::internal::{Part, least, most, part_separation};

use super::seams::Seams;
use crate::base::aabb;

/// In tolerances: more than the seam filter probes beyond a body.
const SURROUNDINGS: f64 = 8.0;

#[derive(Clone, Copy)]
pub(super) struct Upright {
    min: DVec2,
    max: DVec2,
    radius: f64,
}

/// How a part and a body are nearest.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    /// Out of the part.
    pub normal: Vec2,
    pub gap: f32,
    /// On the part.
    pub point: Vec2,
    /// Whether the normal is known to be that of a face along an axis.
    pub is_square: bool,
}

impl Nearest {
    /// Serves any part and any body.
    pub fn of(part: &Part, body: &Part) -> Self {
        let separation = part_separation(part, body);
        Self {
            normal: separation.normal(),
            gap: separation.distance(),
            point: separation.points()[0],
            is_square: false,
        }
    }
}

impl Upright {
    #[inline]
    pub fn of(part: &Part) -> Option<Self> {
        part.upright_corners().map(|[min, max]| Self { min, max, radius: part.radius().into() })
    }

    /// Returns how a part is nearest to this body, if it is an upright box and they are clearly apart.
    pub fn nearest(&self, part: &Part) -> Option<Nearest> {
        let tile = Self::of(part).filter(|tile| tile.radius == 0.0 && part.corner_count() == 4)?;
        // Where the two overlap along an axis, this is the middle of that stretch.
        let along = |axis: usize| {
            let low = most(self.min[axis], tile.min[axis]);
            let high = least(self.max[axis], tile.max[axis]);
            match low > high {
                true if self.min[axis] > tile.max[axis] => (high, low - high),
                true => (low, high - low),
                false => ((low + high) / 2.0, 0.0),
            }
        };
        let (x, apart_x) = along(0);
        let (y, apart_y) = along(1);
        let apart = DVec2::new(apart_x, apart_y);
        let distance = apart.length();
        let gap = (distance - self.radius) as f32;
        let is_square = apart_x == 0.0 || apart_y == 0.0;
        (gap > 0.0).then(|| Nearest {
            normal: (apart / distance).as_vec2(),
            gap,
            point: DVec2::new(x, y).as_vec2(),
            is_square,
        })
    }
}

impl Seams<'_> {
    /// Returns whether a face is along an axis, and nothing near the body stands in front of it. Then it needs no probe.
    pub fn is_in_the_clear(&self, nearest: &Nearest) -> bool {
        if !nearest.is_square {
            return false;
        }
        let mut front = aabb::grown(self.bounds, (self.reach + SURROUNDINGS * self.tolerance) as f32);
        let axis = usize::from(nearest.normal.y != 0.0);
        let back = if nearest.normal[axis] > 0.0 { axis } else { axis + 2 };
        front[back] = nearest.point[axis] + nearest.normal[axis] * (self.tolerance / 2.0) as f32;
        !self.surface.index.any_in(&self.surface.pieces, front, |_| true)
    }
}

#[cfg(test)]
mod tests {
    use jostle_narrow::internal::only_part;
    use jostle_narrow::{Pose, Shape};
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::super::seams::Verdict;
    use super::super::{Role, Surface, SurfaceBuffer};
    use super::*;

    #[test]
    fn the_closed_form_agrees_with_the_general_test_and_with_the_probes() {
        let rng = &mut Pcg32::seed_from_u64(1);
        let tiles =
            [Shape::rect([1.0, 1.0]), Shape::polygon([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]])].map(Result::unwrap);
        let bodies = [Shape::rect([0.8, 1.5]), Shape::circle(0.4), Shape::capsule([0.0, -0.4], [0.0, 0.4], 0.4)];
        let bodies = bodies.map(Result::unwrap);
        let [mut apart, mut in_the_clear] = [0; 2];
        for round in 0..6000 {
            let mut surface = Surface::new(SurfaceBuffer::default(), Vec2::ZERO, 0.02);
            for slot in 0..rng.random_range(2..9) {
                let pose = Pose::new([(); 2].map(|()| rng.random_range(-2..=2) as f32), 0.0);
                surface.add_image(
                    (slot, crate::base::NO_LAPS),
                    &tiles[usize::from(rng.random_bool(0.2))],
                    pose,
                    Role::default(),
                    [-9.0, -9.0, 9.0, 9.0],
                );
            }
            let pose = Pose::new([(); 2].map(|()| rng.random_range(-2.0..2.0)), 0.0);
            let body = only_part(&bodies[round % 3], pose).unwrap();
            let seams = Seams::new(&surface, &body, 0.3);
            for piece in &surface.pieces {
                let Some(nearest) = Upright::of(&body).unwrap().nearest(&piece.part) else { continue };
                let general = part_separation(&piece.part, &body);
                assert!((nearest.gap - general.distance()).abs() < 1e-6, "{piece:?}", piece = piece.part);
                assert!(nearest.normal.distance(general.normal()) + nearest.point.distance(general.points()[0]) < 1e-5);
                apart += 1;
                if nearest.gap <= 0.3 && seams.is_in_the_clear(&nearest) {
                    let verdict = seams.judge(piece, nearest.normal, nearest.gap, nearest.point);
                    assert!(matches!(verdict, Verdict::Open(normal) if normal == nearest.normal), "round {round}");
                    in_the_clear += 1;
                }
            }
        }
        assert!(apart > 10_000 && in_the_clear > 200, "{apart}, {in_the_clear}");
    }
}
