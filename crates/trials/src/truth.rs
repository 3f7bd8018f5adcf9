//! What the world must answer, worked out by plain loops over the narrow crate.

use std::collections::BTreeMap;
use std::iter::successors;

use jostle::narrow::internal::{covers_point, distance_to_point};
use jostle::narrow::{self, Hit, MAX_LENGTH};
use jostle::{BodyId, BodyRef, CastHit, Frame, JointRef, Pose, Vec2, World};

use crate::call::Question;
use crate::game::Game;
use crate::record::Record;
use crate::shapes::{is_empty, is_unit, rounding};

/// Where each body's path began.
pub type Starts = BTreeMap<BodyId, Pose>;

/// Yields a body, its parent, and so on.
pub fn lineage(world: &World, id: BodyId) -> impl Iterator<Item = BodyId> {
    successors(Some(id), |&id| world.body(id)?.parent())
}

fn counts(world: &World, a: &BodyRef<'_>, b: &BodyRef<'_>) -> bool {
    let root = |body: &BodyRef<'_>| body.parent().and_then(|id| lineage(world, id).last()).unwrap_or(body.id());
    if root(a) == root(b) || !a.is_enabled() || !b.is_enabled() || world.is_pair_ignored(a.id(), b.id()) {
        return false;
    }
    let is_between =
        |joint: &JointRef<'_>| [[joint.a(), joint.b()], [joint.b(), joint.a()]].contains(&[a.id(), b.id()]);
    if world.joints().any(|joint| is_between(&joint) && !joint.has_contacts()) {
        return false;
    }
    let same_group = a.group() != 0 && a.group() == b.group();
    let excluded = same_group || (a.is_fixed() && b.is_fixed());
    !excluded && a.member() & b.mask() != 0 && b.member() & a.mask() != 0
}

/// Whatever has happened to a body, `insert` would take it, and the world's copies of each fact agree.
pub fn check_bodies(world: &World) {
    world.validate();
    for body in world.bodies() {
        let in_range = |vector: Vec2| vector.abs().cmple(Vec2::splat(MAX_LENGTH)).all();
        assert!(in_range(body.position()) && in_range(body.velocity()) && body.angle().is_finite(), "{body:?}");
    }
    for joint in world.joints() {
        let readings =
            [joint.angle(), joint.travel(), joint.length(), joint.torque(), joint.force().x, joint.force().y];
        assert!(readings.iter().all(|reading| reading.is_finite()), "{joint:?}: {readings:?}");
    }
}

/// Every child is at its pose on its parent. Only a damaged file can have it elsewhere.
pub fn check_children(world: &World) {
    for child in world.bodies() {
        let Some((parent, local)) = child.parent().zip(child.local_pose()) else { continue };
        let parent = world.body(parent).unwrap().pose();
        let limit = Vec2::splat(MAX_LENGTH);
        let position = parent.transform_point(local.position()).clamp(-limit, limit);
        // A child that was moved by hand has its local pose from its position, rounded and held in range.
        let arm = local.position().abs().max_element();
        let slack = 8.0 * f32::EPSILON * (parent.position().abs().max_element() + arm) + f32::MIN_POSITIVE;
        assert!(
            arm == MAX_LENGTH || position.abs_diff_eq(child.position(), slack),
            "{child:?} at {local:?} on {parent:?}"
        );
        let angles = [parent.angle(), local.angle(), -child.angle()].map(f64::from);
        let size: f64 = angles.iter().map(|angle| angle.abs()).sum();
        let is_turned = angles.iter().sum::<f64>().abs() <= size * f64::from(f32::EPSILON);
        assert!(is_turned || size > f64::from(f32::MAX), "{child:?} at {local:?} on {parent:?}");
    }
}

/// Holds the latest frame against the double loop, and its events against the frame `before`.
pub fn check_frame(world: &World, before: &Frame) {
    let (frame, mut expected) = (world.frame(), Vec::new());
    let bodies: Vec<_> = world.bodies().map(|body| (body, body.shape(), body.pose())).collect();
    for (at, (a, shape_a, pose_a)) in bodies.iter().enumerate() {
        for (b, shape_b, pose_b) in &bodies[at + 1..] {
            let contact = narrow::contact(shape_a, *pose_a, shape_b, *pose_b).filter(|_| counts(world, a, b));
            expected.extend(contact.map(|contact| ([a.id(), b.id()], [a.tag(), b.tag()], Record::of(contact))));
        }
    }
    let values = |c: jostle::Contact| {
        let mut record = Record::of([c.normal().x, c.normal().y, c.depth(), c.point().x, c.point().y]);
        record.note(c.parts());
        record
    };
    let found: Vec<_> = frame.contacts().map(|contact| (ids(contact), contact.tags(), values(contact))).collect();
    assert_eq!(found, expected, "contacts");
    assert!(frame.moved().all(|id| world.body(id).is_some_and(|body| body.is_enabled())), "moved");

    let lacks = |frame: &Frame| {
        let pairs: Vec<_> = frame.contacts().map(ids).collect();
        move |contact: &jostle::Contact| pairs.binary_search(&ids(*contact)).is_err()
    };
    assert!(frame.began().eq(frame.contacts().filter(lacks(before))), "began");
    let ended = before.contacts().filter(lacks(frame)).map(|contact| (ids(contact), contact.tags()));
    assert!(frame.ended().map(|pair| ([pair.a(), pair.b()], pair.tags())).eq(ended), "ended");
}

fn ids(contact: jostle::Contact) -> [BodyId; 2] {
    [contact.a(), contact.b()]
}

/// Samples each pair's paths. A dynamic body's path is the response's to choose, so it is left out.
pub fn check_hits(world: &World, starts: &Starts) {
    let hits: Vec<_> = world.frame().hits().collect();
    for hit in &hits {
        let [body, target] = [hit.body(), hit.target()].map(|id| world.body(id).unwrap());
        assert!(body.is_swept() && counts(world, &body, &target), "{hit:?}");
        assert!((0.0..=1.0).contains(&hit.fraction()) && is_unit(hit.normal()) && hit.point().is_finite(), "{hit:?}");
    }
    let is_plain = |body: &BodyRef<'_>| !body.is_dynamic() && starts[&body.id()].angle() == body.angle();
    for a in world.bodies().filter(|body| body.is_swept() && is_plain(body)) {
        for b in world.bodies().filter(|b| counts(world, &a, b) && is_plain(b)) {
            let pose = |body: &BodyRef<'_>, share: f32| {
                let from = starts[&body.id()].position();
                Pose::new(from + (body.position() - from) * share, body.angle())
            };
            let hit = hits.iter().find(|hit| (hit.body(), hit.target()) == (a.id(), b.id()));
            let overlaps = |share: &f32| narrow::overlaps(a.shape(), pose(&a, *share), b.shape(), pose(&b, *share));
            let Some(share) = hit.map(|hit| hit.fraction()).or([0.25, 0.5, 0.75, 1.0].into_iter().find(overlaps))
            else {
                continue;
            };
            let gap = |share| narrow::separation(a.shape(), pose(&a, share), b.shape(), pose(&b, share)).unwrap();
            let slack = rounding([0.0, 1.0].into_iter().flat_map(|end| [a, b].map(|it| (it.shape(), pose(&it, end)))));
            let is_right = match hit {
                Some(_) => gap(0.0).distance() >= -slack && gap(share).distance() <= slack,
                None => gap(0.0).distance() <= slack || gap(share).distance() >= -slack,
            };
            assert!(is_right, "{hit:?} at {share}: {a:?} from {:?}, {b:?} from {:?}", pose(&a, 0.0), pose(&b, 0.0));
        }
    }
}

/// Returns the solid bodies that a mover is in by more than rounding.
pub fn walls_around(world: &World, id: BodyId) -> Vec<BodyRef<'_>> {
    let Some(mover) = world.body(id).filter(|mover| !mover.is_sensor()) else { return Vec::new() };
    let is_in = |wall: &BodyRef<'_>| {
        let pair = [mover, *wall].map(|body| (body.shape(), body.pose()));
        narrow::contact(pair[0].0, pair[0].1, pair[1].0, pair[1].1).is_some_and(|it| it.depth() > rounding(pair))
    };
    let is_solid = |wall: &BodyRef<'_>| !wall.is_sensor() && wall.one_way().is_none() && mover.one_way().is_none();
    world.bodies().filter(|wall| counts(world, &mover, wall) && is_solid(wall) && is_in(wall)).collect()
}

/// Holds each kind of query against a loop over the bodies.
pub fn check_answers(game: &Game, question: &Question) {
    let (query, &Question { ref shape, pose, translation, ray, count, .. }) = (game.query(question), question);
    let is_kept = |body: &BodyRef<'_>| {
        let on_layers = question.mask.is_none_or(|mask| body.member() & mask != 0);
        on_layers && body.is_enabled() && body.id() != game.id(question.except) && !(question.solid && body.is_sensor())
    };
    let (bodies, point) = (game.world.bodies().filter(is_kept).collect::<Vec<_>>(), pose.position());

    let covering = bodies.iter().filter(|body| covers_point(body.shape(), body.pose(), point));
    assert!(query.at_point(point).eq(covering.map(BodyRef::id)), "at_point");
    let overlapping = bodies.iter().filter(|body| narrow::overlaps(shape, pose, body.shape(), body.pose()));
    assert!(query.overlapping(shape, pose).eq(overlapping.map(BodyRef::id)), "overlapping");

    let distance = |body: &BodyRef<'_>| (distance_to_point(body.shape(), body.pose(), point), body.id());
    let mut nearest: Vec<_> =
        bodies.iter().filter(|body| point.is_finite() && !is_empty(body.shape())).map(distance).collect();
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    nearest.truncate(count);
    assert_eq!(query.nearest(point, count).map(|it| (it.distance(), it.body())).collect::<Vec<_>>(), nearest);

    // Which side of a one-way body blocks has tests of its own.
    let is_plain = |body: BodyRef<'_>| !question.solid || body.one_way().is_none();
    let query = query.filter(is_plain);
    let row = |hit: CastHit| (hit.distance(), hit.body(), hit.point(), hit.normal(), hit.started_inside(), hit.part());
    let all_hits = |cast: &dyn Fn(&BodyRef<'_>) -> Option<Hit>| {
        let hits = bodies.iter().filter(|body| is_plain(**body)).filter_map(|body| Some((cast(body)?, body.id())));
        let mut rows: Vec<_> = hits
            .map(|(hit, id)| (hit.distance(), id, hit.point(), hit.normal(), hit.started_inside(), hit.part()))
            .collect();
        rows.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        rows
    };
    let casts = all_hits(&|body| narrow::cast_shape(shape, pose, translation, body.shape(), body.pose()));
    assert_eq!(query.cast(shape, pose, translation).map(row), casts.first().copied(), "cast");
    assert_eq!(query.cast_all(shape, pose, translation).map(row).collect::<Vec<_>>(), casts, "cast_all");
    if let Some(ray) = ray {
        let hits = all_hits(&|body| narrow::cast_ray(body.shape(), body.pose(), ray));
        assert_eq!(query.ray(ray).map(row), hits.first().copied(), "ray");
        assert_eq!(query.ray_all(ray).map(row).collect::<Vec<_>>(), hits, "ray_all");
    }
}
