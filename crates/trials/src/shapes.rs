//! The constructors and the exact tests, given any floats.

use jostle::narrow::internal::{distance_to_point, local_bounds};
use jostle::narrow::{self, Hit};
use jostle::{Pose, Ray, Shape, ShapeView, Vec2};

use crate::dice::Dice;

/// The shortest length that the contract covers.
const SHORTEST: f32 = 1.0 / 1_048_576.0;
/// "To within rounding" is this share of the largest coordinate in play, as in the narrow crate's reference cases.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

#[derive(Debug)]
struct Case {
    a: Shape,
    pose_a: Pose,
    b: Shape,
    pose_b: Pose,
    by: Vec2,
}

/// Makes two shapes and holds every test of them against the others. Returns whether they overlapped.
#[inline] // So that only its callers pay to compile the reading of files.
pub fn check(bytes: &[u8]) -> bool {
    let Some((&wildness, bytes)) = bytes.split_first() else { return false };
    let dice = &mut Dice::new(bytes, wildness);
    let (pose_a, pose_b, by) = (dice.pose(4.0), dice.pose(4.0), dice.vector(16.0));
    let (Ok(a), Ok(b)) = (any_shape(dice), any_shape(dice)) else { return false };
    let has_nothing = is_empty(&a) || is_empty(&b);
    let case = Case { a, pose_a, b, pose_b, by };
    let saved = postcard::to_allocvec(&case.a).unwrap();
    assert_eq!(postcard::from_bytes::<Shape>(&saved).as_ref(), Ok(&case.a));
    if has_nothing || !(pose_a.is_finite() && pose_b.is_finite()) {
        case.finds_nothing();
        return false;
    }
    case.check_rays();
    case.check_cast();
    case.check_pair()
}

/// Also draws the shapes that a compound cannot hold, or that are made from others.
fn any_shape(dice: &mut Dice<'_>) -> Result<Shape, narrow::Error> {
    let shape = match dice.below(10) {
        8 => Shape::tiles(dice.tiles(4.0)?),
        9 => Shape::convex_hull((0..dice.below(12)).map(|_| dice.vector(4.0)))?,
        _ => dice.shape(4.0)?,
    };
    Ok(if dice.one_in(8) { shape.scaled(dice.vector(2.0)).unwrap_or(shape) } else { shape })
}

/// Returns whether a shape is a tile grid with no tiles, which nothing meets.
pub fn is_empty(shape: &Shape) -> bool {
    matches!(shape.view(), ShapeView::Tiles { tiles } if tiles.is_empty())
}

/// Returns whether a normal's length is 1, to within rounding.
pub fn is_unit(normal: Vec2) -> bool {
    (normal.length() - 1.0).abs() < 1e-6
}

fn padded_box(shape: &Shape, pose: Pose) -> [Vec2; 2] {
    let [min_x, min_y, max_x, max_y] = local_bounds(shape, pose.rotation());
    [pose.position() + Vec2::new(min_x, min_y), pose.position() + Vec2::new(max_x, max_y)]
}

/// Returns how far rounding may move a point among these shapes. Beyond the range of coordinates nothing is promised.
pub fn rounding<'a>(placed: impl IntoIterator<Item = (&'a Shape, Pose)>) -> f32 {
    let size = |(shape, pose): (&Shape, Pose)| {
        // A compound's parts may be placed far out and reach back, so its bounds do not tell.
        pose.position().abs().max_element() + largest_length(shape)
    };
    let largest = placed.into_iter().map(size).fold(SHORTEST, f32::max);
    if largest <= 4.0 * narrow::MAX_LENGTH { largest * ROUNDING } else { f32::INFINITY }
}

fn largest_length(shape: &Shape) -> f32 {
    match shape.view() {
        ShapeView::Compound { parts } => {
            parts.iter().map(|(part, pose)| pose.position().length() + largest_length(part)).fold(0.0, f32::max)
        }
        _ => local_bounds(shape, Vec2::X).into_iter().map(f32::abs).fold(0.0, f32::max),
    }
}

impl Case {
    fn finds_nothing(&self) {
        let Self { a, pose_a, b, pose_b, by } = self;
        let found = [
            narrow::overlaps(a, *pose_a, b, *pose_b),
            narrow::contact(a, *pose_a, b, *pose_b).is_some(),
            narrow::manifold(a, *pose_a, b, *pose_b).is_some(),
            narrow::separation(a, *pose_a, b, *pose_b).is_some(),
            narrow::cast_shape(a, *pose_a, *by, b, *pose_b).is_some(),
        ];
        assert_eq!(found, [false; 5], "{self:?}");
    }

    fn rounding(&self) -> f32 {
        rounding([(&self.a, self.pose_a), (&self.b, self.pose_b)])
    }

    fn check_pair(&self) -> bool {
        let &Self { ref a, pose_a, ref b, pose_b, .. } = self;
        let (contact, manifold) = (narrow::contact(a, pose_a, b, pose_b), narrow::manifold(a, pose_a, b, pose_b));
        let separation = narrow::separation(a, pose_a, b, pose_b).unwrap();
        let verdicts = [
            narrow::overlaps(a, pose_a, b, pose_b),
            narrow::overlaps(b, pose_b, a, pose_a),
            manifold.is_some(),
            separation.distance() < 0.0,
        ];
        assert_eq!(verdicts, [contact.is_some(); 4], "{self:?} {separation:?}");
        assert!(is_unit(separation.normal()) && !separation.distance().is_nan(), "{self:?} {separation:?}");

        let Some((contact, manifold)) = contact.zip(manifold) else { return false };
        assert!(contact.depth() > 0.0 && is_unit(contact.normal()), "{self:?} {contact:?}");
        assert_eq!((manifold.depth(), manifold.normal()), (contact.depth(), contact.normal()), "{self:?}");
        let ([min_a, max_a], [min_b, max_b]) = (padded_box(a, pose_a), padded_box(b, pose_b));
        assert!(min_a.cmple(max_b).all() && min_b.cmple(max_a).all(), "the bounds miss: {self:?}");
        for point in manifold.points().iter().map(|point| point.point()).chain([contact.point()]) {
            let outside = distance_to_point(a, pose_a, point).max(distance_to_point(b, pose_b, point));
            assert!(point.is_finite() && outside <= self.rounding(), "{point} is {outside} outside: {self:?}");
        }
        true
    }

    fn check_hit(&self, hit: Hit) {
        assert!(hit.distance() >= 0.0 && is_unit(hit.normal()) && !hit.point().is_nan(), "{self:?} {hit:?}");
        assert!(!hit.started_inside() || hit.distance() == 0.0, "{self:?} {hit:?}");
        let rounding = self.rounding();
        if rounding.is_finite() {
            let outside = distance_to_point(&self.b, self.pose_b, hit.point());
            assert!(outside <= rounding, "the hit is {outside} outside: {self:?} {hit:?}");
        }
    }

    fn check_rays(&self) {
        let origin = self.pose_a.position();
        for ray in [Ray::new(origin, self.by), Ray::between(origin, self.by)].into_iter().flatten() {
            if let Some(hit) = narrow::cast_ray(&self.b, self.pose_b, ray) {
                self.check_hit(hit);
                assert!(hit.distance() <= ray.length(), "{self:?} {ray:?} {hit:?}");
            }
        }
    }

    fn check_cast(&self) {
        let &Self { ref a, pose_a, ref b, pose_b, by } = self;
        let hit = narrow::cast_shape(a, pose_a, by, b, pose_b);
        if !by.is_finite() {
            return assert_eq!(hit, None, "{self:?}");
        }
        hit.into_iter().for_each(|hit| self.check_hit(hit));
        let rounding = self.rounding().max(rounding([(a, Pose::new(pose_a.position() + by, pose_a.angle()))]));
        if hit.is_some_and(|hit| hit.started_inside()) || !rounding.is_finite() {
            return;
        }
        let direction = Ray::new(Vec2::ZERO, by).map_or(Vec2::ZERO, |ray| ray.direction());
        let free = hit.map_or(by, |hit| direction * hit.distance());
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            let moved = Pose::new(pose_a.position() + free * share, pose_a.angle());
            let depth = narrow::contact(a, moved, b, pose_b).map_or(0.0, |contact| contact.depth());
            assert!(depth <= rounding, "the cast passes {depth} deep at {share}: {self:?} {hit:?}");
        }
    }
}
