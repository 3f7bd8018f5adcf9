//! What the queries must answer, worked out by plain loops over the bodies and their images.

use jostle::narrow::internal::{covers_point, distance_to_point, ray_from};
use jostle::narrow::{self, Hit};
use jostle::{BodyId, BodyRef, CastHit, Error, Pose, Query, Ray, Shape, Vec2, World};

use crate::call::Question;
use crate::game::Game;
use crate::images::{Bounds, Ranges, bounds, moved, swept, wide};
use crate::shapes::is_empty;
use crate::truth::{counts, distance};

/// The distance, the body, the point, the normal, whether it started inside, and the part.
type Row = (f32, BodyId, Vec2, Vec2, bool, u32);

/// Holds each kind of query against a loop over the bodies.
pub fn check(game: &Game, question: &Question) {
    let (query, &Question { ref shape, pose, translation, ray, count, .. }) = (game.query(question), question);
    let is_kept = |body: &BodyRef<'_>| {
        let on_layers = question.mask.is_none_or(|mask| body.member() & mask != 0);
        on_layers && body.is_enabled() && body.id() != game.id(question.except) && !(question.solid && body.is_sensor())
    };
    let bodies: Vec<_> = game.world.bodies().filter(is_kept).collect();
    let ranges = Ranges::of(&game.world);
    let point = ranges.bring(pose.position());
    let placed = moved(pose, point);
    let [at_point, at_shape] = [&Shape::point(), shape].map(|shape| bounds(shape, placed));

    let covers = |body: &&BodyRef<'_>| ranges.images_of(body, at_point).any(|it| covers_point(body.shape(), it, point));
    assert!(query.at_point(pose.position()).eq(bodies.iter().filter(covers).map(BodyRef::id)), "at_point");
    let overlaps = |body: &&BodyRef<'_>| {
        ranges.images_of(body, at_shape).any(|image| narrow::overlaps(shape, placed, body.shape(), image))
    };
    assert!(query.overlapping(shape, pose).eq(bodies.iter().filter(overlaps).map(BodyRef::id)), "overlapping");

    let distance = |body: &BodyRef<'_>| {
        let images = ranges.images_of(body, ranges.around(at_point));
        Some((images.map(|image| distance_to_point(body.shape(), image, point)).reduce(f32::min)?, body.id()))
    };
    let mut nearest: Vec<_> =
        bodies.iter().filter(|body| point.is_finite() && !is_empty(body.shape())).filter_map(distance).collect();
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    nearest.truncate(count);
    let found = query.nearest(pose.position(), count);
    assert_eq!(found.map(|it| (it.distance(), it.body())).collect::<Vec<_>>(), nearest);

    check_pairs(&game.world, &query, &bodies, question.reach);

    // Which side of a one-way body blocks has tests of its own.
    let is_plain = |body: BodyRef<'_>| !question.solid || body.one_way().is_none();
    let query = query.filter(is_plain);
    let bodies: Vec<_> = bodies.into_iter().filter(|&body| is_plain(body)).collect();
    let cast = |body: &Shape, image| narrow::cast_shape(shape, placed, translation, body, image);
    let casts = first_hits(ranges, &bodies, (at_shape, wide(translation)), cast);
    check_hits(query.cast(shape, pose, translation), query.cast_all(shape, pose, translation), &casts, "cast");
    if let Some(ray) = ray {
        let origin = ranges.bring(ray.origin());
        let way = wide(ray.direction()).map(|part| part * f64::from(ray.length().min(1e10)));
        let cast = |body: &Shape, image| narrow::cast_ray(body, image, ray_from(ray, origin));
        let hits = first_hits(ranges, &bodies, (bounds(&Shape::point(), Pose::new(origin, 0.0)), way), cast);
        check_hits(query.ray(ray), query.ray_all(ray), &hits, "ray");

        let fan = fan(ray, question);
        assert!(query.rays(&fan).eq(fan.iter().map(|&ray| query.ray(ray))), "rays");
    }
}

/// Returns short and long rays all round a ray's origin, and the ray itself.
pub fn fan(ray: Ray, question: &Question) -> Vec<Ray> {
    let end = |number: usize| Pose::new(ray.origin(), number as f32).transform_point([question.reach, 0.0]);
    (0..2 * question.count).filter_map(|number| Ray::between(ray.origin(), end(number)).ok()).chain([ray]).collect()
}

fn check_pairs(world: &World, query: &Query<'_>, bodies: &[BodyRef<'_>], reach: f32) {
    let mut expected = Vec::new();
    for (at, a) in bodies.iter().enumerate() {
        for b in &bodies[at + 1..] {
            let distance = distance(Ranges::of(world), [a, b].map(|body| (body.shape(), body.pose())));
            if distance < reach && counts(world, a, b) {
                expected.push((a.id(), b.id(), distance, world.offset(a.position(), b.position())));
            }
        }
    }
    match query.pairs_within(reach) {
        Ok(found) => {
            assert_eq!(found.map(|it| (it.a(), it.b(), it.distance(), it.offset())).collect::<Vec<_>>(), expected)
        }
        Err(Error::TooManyPairs { .. }) => assert!(expected.len() > world.max_pairs(), "pairs_within"),
        Err(error) => assert!(!reach.is_finite(), "{error}"),
    }
}

/// Returns, nearest first, each body's first hit. There are several if several of its images are met at once.
fn first_hits(
    ranges: Ranges,
    bodies: &[BodyRef<'_>],
    (start, way): (Bounds, [f64; 2]),
    cast: impl Fn(&Shape, Pose) -> Option<Hit>,
) -> Vec<Vec<Row>> {
    let share = ranges.share_left(way);
    let cut = if share < 1.0 { share * way[0].hypot(way[1]) } else { f64::INFINITY };
    let of_body = |body: &BodyRef<'_>| {
        let images = ranges.images_of(body, swept(start, way.map(|part| part * share)));
        let hits = images.filter_map(|image| cast(body.shape(), image)).filter(|hit| hit.distance() <= cut as f32);
        let row = |hit: Hit| {
            (hit.distance(), body.id(), ranges.bring(hit.point()), hit.normal(), hit.started_inside(), hit.part())
        };
        let mut rows: Vec<Row> = hits.map(row).collect();
        let first = rows.iter().map(|row| row.0).reduce(f32::min)?;
        rows.retain(|row| row.0 == first);
        Some(rows)
    };
    let mut rows: Vec<_> = bodies.iter().filter_map(of_body).collect();
    rows.sort_by(|a, b| a[0].0.abs().total_cmp(&b[0].0.abs()));
    rows
}

fn check_hits(first: Option<CastHit>, all: impl Iterator<Item = CastHit>, expected: &[Vec<Row>], name: &str) {
    let row = |hit: CastHit| (hit.distance(), hit.body(), hit.point(), hit.normal(), hit.started_inside(), hit.part());
    let found: Vec<Row> = all.map(row).collect();
    let is_right = found.len() == expected.len() && found.iter().zip(expected).all(|(row, rows)| rows.contains(row));
    assert!(is_right, "all of {name}: {found:?}, not {expected:?}");
    assert_eq!(first.map(row), found.first().copied(), "{name}");
}
