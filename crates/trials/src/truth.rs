//! What the steps must give, worked out by plain loops over the narrow crate.

use std::collections::BTreeMap;
use std::iter::successors;

use jostle::narrow::{self, Contact, MAX_LENGTH};
use jostle::{BodyId, BodyRef, Frame, JointRef, Pose, Shape, Vec2, World};

use crate::images::{Bounds, Ranges, bounds, moved, wide};
use crate::record::Record;
use crate::shapes::{is_unit, rounding};

/// Where each body's path began.
pub type Starts = BTreeMap<BodyId, Pose>;

type Placed<'a> = (&'a Shape, Pose);

/// Yields a body, its parent, and so on.
pub fn lineage(world: &World, id: BodyId) -> impl Iterator<Item = BodyId> {
    successors(Some(id), |&id| world.body(id)?.parent())
}

/// Returns whether two bodies are a pair.
pub fn counts(world: &World, a: &BodyRef<'_>, b: &BodyRef<'_>) -> bool {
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

/// Returns the deepest contact of a shape with the images of another. Of those that tie, it is the nearest image's.
fn contact(ranges: Ranges, [a, b]: [Placed<'_>; 2], [near, own]: [Bounds; 2]) -> Option<Contact> {
    let nearest = || ranges.nearest(b.1.position(), wide(a.1.position()));
    let ranked = |image: Pose| Some((narrow::contact(a.0, a.1, b.0, image)?, image.position() == nearest()));
    let rank = |(contact, is_nearest): &(Contact, bool)| (contact.depth(), *is_nearest);
    let contacts = ranges.images(b.1, own, near).filter_map(ranked);
    contacts.reduce(|best, next| if rank(&next) > rank(&best) { next } else { best }).map(|(contact, _)| contact)
}

/// Returns the least signed distance from a shape to an image of another, which is infinite if there is none.
pub fn distance(ranges: Ranges, [a, b]: [Placed<'_>; 2]) -> f32 {
    let images = ranges.images(b.1, bounds(b.0, b.1), ranges.around(bounds(a.0, a.1)));
    let distances = images.filter_map(|image| narrow::separation(a.0, a.1, b.0, image)).map(|it| it.distance());
    distances.fold(f32::INFINITY, f32::min)
}

/// Returns a length that is lost in the rounding of some shapes, and of their images.
fn slack<'a>(ranges: Ranges, placed: impl IntoIterator<Item = Placed<'a>>) -> f32 {
    rounding(placed).max(2.0 * rounding([(&Shape::point(), Pose::new([ranges.magnitude(), 0.0], 0.0))]))
}

/// Whatever has happened to a body, `insert` would take it, and the world's copies of each fact agree.
pub fn check_bodies(world: &World) {
    world.validate();
    for body in world.bodies() {
        let in_range = |vector: Vec2| vector.abs().cmple(Vec2::splat(MAX_LENGTH)).all();
        assert!(in_range(body.position()) && in_range(body.velocity()) && body.angle().is_finite(), "{body:?}");
        assert_eq!(Ranges::of(world).bring(body.position()), body.position());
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
        let ranges = Ranges::of(world);
        let position = parent.transform_point(local.position()).clamp(-limit, limit);
        let position = ranges.nearest(position, wide(child.position()));
        // A child that was moved by hand has its local pose from its position, rounded and held in range.
        let arm = local.position().abs().max_element();
        let slack =
            8.0 * f32::EPSILON * (parent.position().abs().max_element() + arm + ranges.magnitude()) + f32::MIN_POSITIVE;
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
pub fn check_frame<'a>(world: &'a World, before: &Frame) {
    let (frame, mut expected) = (world.frame(), Vec::new());
    let ranges = Ranges::of(world);
    let values = |normal: Vec2, depth: f32, point: Vec2, parts: [u32; 2]| {
        let mut record = Record::of([normal.x, normal.y, depth, point.x, point.y]);
        record.note(parts);
        record
    };
    let placed = |body: BodyRef<'a>| (body, (body.shape(), body.pose()), bounds(body.shape(), body.pose()));
    let bodies: Vec<_> = world.bodies().map(placed).collect();
    for (at, (a, first, near)) in bodies.iter().enumerate() {
        for (b, second, own) in &bodies[at + 1..] {
            let contact = contact(ranges, [*first, *second], [*near, *own]).filter(|_| counts(world, a, b));
            let contact = contact.map(|it| values(it.normal(), it.depth(), ranges.bring(it.point()), it.parts()));
            expected.extend(contact.map(|values| ([a.id(), b.id()], [a.tag(), b.tag()], values)));
        }
    }
    let values = |it: jostle::Contact| values(it.normal(), it.depth(), it.point(), it.parts());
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

/// Returns the image of each start from which a step of `dt` has led, given the world `before` it.
///
/// It leaves out the bodies whose way round it cannot tell: children, and those whose path is cut.
pub fn starts_behind([before, world]: [&World; 2], starts: &Starts, dt: f32) -> Starts {
    let ranges = Ranges::of(world);
    let is_open = world.wrap_x().is_none() && world.wrap_y().is_none();
    let behind = |old: BodyRef<'_>| {
        let start = starts[&old.id()];
        let by_hand = ranges.nearest(start.position(), wide(old.position())) - old.position();
        let way = wide(old.velocity()).map(|speed| if old.is_fixed() { 0.0 } else { speed * f64::from(dt) });
        let end = wide(world.body(old.id())?.position() + by_hand);
        let image = ranges.nearest(start.position(), [end[0] - way[0], end[1] - way[1]]);
        (is_open || (old.parent().is_none() && ranges.share_left(way) == 1.0)).then(|| (old.id(), moved(start, image)))
    };
    before.bodies().filter_map(behind).collect()
}

/// Samples each pair's paths. A dynamic body's path is the response's to choose, so it is left out.
pub fn check_hits(world: &World, starts: &Starts) {
    let ranges = Ranges::of(world);
    let hits: Vec<_> = world.frame().hits().collect();
    for hit in &hits {
        let [body, target] = [hit.body(), hit.target()].map(|id| world.body(id).unwrap());
        assert!(body.is_swept() && counts(world, &body, &target), "{hit:?}");
        assert!((0.0..=1.0).contains(&hit.fraction()) && is_unit(hit.normal()) && hit.point().is_finite(), "{hit:?}");
        assert_eq!(ranges.bring(hit.point()), hit.point());
    }
    let mut pairs: Vec<_> = hits.iter().map(|hit| [hit.body(), hit.target()]).collect();
    pairs.sort();
    assert!(pairs.is_sorted_by(|a, b| a < b), "a pair has two hits: {hits:?}");
    let is_plain = |body: &BodyRef<'_>| {
        !body.is_dynamic() && starts.get(&body.id()).is_some_and(|start| start.angle() == body.angle())
    };
    for a in world.bodies().filter(|body| body.is_swept() && is_plain(body)) {
        for b in world.bodies().filter(|b| counts(world, &a, b) && is_plain(b)) {
            let pose = |body: &BodyRef<'_>, share: f32| {
                let from = starts[&body.id()].position();
                moved(body.pose(), from + (body.position() - from) * share)
            };
            let pair = |share: f32| [&a, &b].map(|body| (body.shape(), pose(body, share)));
            let overlaps =
                |&share: &f32| contact(ranges, pair(share), pair(share).map(|it| bounds(it.0, it.1))).is_some();
            let hit = hits.iter().find(|hit| (hit.body(), hit.target()) == (a.id(), b.id()));
            let samples = [0.25, 0.5, 0.75, 1.0].into_iter();
            let Some(share) = hit.map(|hit| hit.fraction()).or(samples.clone().find(overlaps)) else { continue };
            let gap = |share| distance(ranges, pair(share));
            let slack = slack(ranges, [pair(0.0), pair(1.0)].concat());
            let is_first = || samples.clone().all(|part| gap(part * share) >= -slack);
            let is_right = match hit {
                Some(_) => gap(0.0) >= -slack && gap(share) <= slack && is_first(),
                None => gap(0.0) <= slack || gap(share) >= -slack,
            };
            assert!(is_right, "{hit:?} at {share}: {a:?} from {:?}, {b:?} from {:?}", pose(&a, 0.0), pose(&b, 0.0));
        }
    }
}

/// Returns the solid bodies that a mover is in by more than rounding.
pub fn walls_around(world: &World, id: BodyId) -> Vec<BodyRef<'_>> {
    let Some(mover) = world.body(id).filter(|mover| !mover.is_sensor()) else { return Vec::new() };
    let ranges = Ranges::of(world);
    let is_in = |wall: &BodyRef<'_>| {
        let pair = [mover, *wall].map(|body| (body.shape(), body.pose()));
        contact(ranges, pair, pair.map(|it| bounds(it.0, it.1))).is_some_and(|it| it.depth() > slack(ranges, pair))
    };
    let is_solid = |wall: &BodyRef<'_>| !wall.is_sensor() && wall.one_way().is_none() && mover.one_way().is_none();
    world.bodies().filter(|wall| counts(world, &mover, wall) && is_solid(wall) && is_in(wall)).collect()
}
