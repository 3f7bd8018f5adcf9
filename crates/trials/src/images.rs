//! The plain way to answer for a world that wraps: a loop over a body's images. An open world has one, the body itself.

use jostle::narrow::internal::{local_bounds, pose_from_parts};
use jostle::{BodyRef, Pose, Shape, Vec2, World};

/// How many periods a ray or a path may cover.
pub const MOST_PERIODS: f64 = 16.0;
/// The world looks no further for an image.
const MOST_LAPS: f64 = 63.0;

/// `[min_x, min_y, max_x, max_y]`.
pub type Bounds = [f64; 4];

/// The ends of each axis that wraps.
#[derive(Clone, Copy)]
pub struct Ranges([Option<(f32, f32)>; 2]);

impl Ranges {
    /// Returns a world's.
    pub fn of(world: &World) -> Self {
        Self([world.wrap_x(), world.wrap_y()])
    }

    /// Returns an axis's period, or `None` if it is open.
    pub fn period(&self, axis: usize) -> Option<f64> {
        self.0[axis].map(|(min, max)| (max - min).into())
    }

    /// Returns the size of the largest coordinate in a range that wraps.
    pub fn magnitude(&self) -> f32 {
        self.0.iter().flatten().map(|(min, max)| min.abs().max(max.abs())).fold(0.0, f32::max)
    }

    /// Returns the same place within the ranges.
    pub fn bring(&self, point: Vec2) -> Vec2 {
        Vec2::from_array([0, 1].map(|axis| match self.0[axis] {
            Some((min, max)) if point.is_finite() && !(min..max).contains(&point[axis]) => {
                let [at, period] = [point[axis], max - min].map(f64::from);
                let laps = ((at - f64::from(min).midpoint(max.into())) / period).round_ties_even();
                Some((at - laps * period) as f32).filter(|at| (min..max).contains(at)).unwrap_or(min)
            }
            _ => point[axis],
        }))
    }

    /// Returns the image of a position that is nearest to a point.
    pub fn nearest(&self, position: Vec2, point: [f64; 2]) -> Vec2 {
        Vec2::from_array([0, 1].map(|axis| {
            let at = f64::from(position[axis]);
            let laps = |period: f64| ((point[axis] - at) / period).round_ties_even();
            self.period(axis).filter(|&period| laps(period) != 0.0).map_or(at, |period| at + laps(period) * period)
                as f32
        }))
    }

    /// Returns the share of a path that is left once it is cut.
    pub fn share_left(&self, way: [f64; 2]) -> f64 {
        let share = |axis: usize| Some(MOST_PERIODS * self.period(axis)? / way[axis].abs());
        [share(0), share(1)].into_iter().flatten().fold(1.0, f64::min)
    }

    /// Yields the images of a pose at which a shape, whose bounds are `own` there, is in or near a box.
    pub fn images(&self, pose: Pose, own: Bounds, near: Bounds) -> impl Iterator<Item = Pose> + Clone + use<> {
        let [columns, rows] = [0, 1].map(|axis| {
            let period = self.period(axis).unwrap_or(0.0);
            let spare = 0.01 + 1e-5 * f64::from(self.magnitude()) / period;
            let first = ((near[axis] - own[axis + 2]) / period - spare).ceil().max(-MOST_LAPS) as i32;
            let last = ((near[axis + 2] - own[axis]) / period + spare).floor().min(MOST_LAPS) as i32;
            let at = pose.position()[axis];
            let laps = if period == 0.0 { 0..=0 } else { first..=last };
            laps.map(move |lap| if lap == 0 { at } else { (f64::from(at) + f64::from(lap) * period) as f32 })
        });
        columns.flat_map(move |x| rows.clone().map(move |y| moved(pose, Vec2::new(x, y))))
    }

    /// Is [`images`](Self::images) for a body where it is.
    pub fn images_of(&self, body: &BodyRef<'_>, near: Bounds) -> impl Iterator<Item = Pose> + Clone + use<> {
        self.images(body.pose(), bounds(body.shape(), body.pose()), near)
    }

    /// Returns a box that also holds the nearest image of any point.
    pub fn around(&self, bounds: Bounds) -> Bounds {
        std::array::from_fn(|side| bounds[side] + self.period(side % 2).unwrap_or(0.0) * [-0.5, 0.5][side / 2])
    }
}

/// Returns a pose at another position.
pub fn moved(pose: Pose, position: Vec2) -> Pose {
    pose_from_parts(position, pose.angle(), pose.rotation())
}

/// Returns a box around a shape.
pub fn bounds(shape: &Shape, pose: Pose) -> Bounds {
    let local = local_bounds(shape, pose.rotation());
    std::array::from_fn(|side| f64::from(local[side]) + f64::from(pose.position()[side % 2]))
}

/// Returns a box around another all along its way.
pub fn swept(bounds: Bounds, [x, y]: [f64; 2]) -> Bounds {
    [bounds[0] + x.min(0.0), bounds[1] + y.min(0.0), bounds[2] + x.max(0.0), bounds[3] + y.max(0.0)]
}

/// Returns a vector's coordinates, widened.
pub fn wide(vector: Vec2) -> [f64; 2] {
    vector.to_array().map(f64::from)
}
