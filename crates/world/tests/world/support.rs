//! What the tests share: short ways to make bodies, every set-up of a world, and the double loop.

use std::collections::BTreeSet;
use std::iter::successors;

use jostle::internal::{Work, vector_widths};
use jostle::{Body, BodyId, BodyRef, BroadPhase, Frame, Shape, Vec2, World, WorldBuilder, narrow};

pub const BROAD_PHASES: [BroadPhase; 2] = [BroadPhase::Grid, BroadPhase::SweepAndPrune];

pub fn circle(x: f32, y: f32, radius: f32) -> Body {
    Body::new(Shape::circle(radius).unwrap()).at([x, y])
}

pub fn rect(x: f32, y: f32, width: f32, height: f32) -> Body {
    Body::new(Shape::rect([width, height]).unwrap()).at([x, y])
}

/// An empty world on each broad phase.
pub fn worlds() -> [World; 2] {
    BROAD_PHASES.map(|broad_phase| World::builder().broad_phase(broad_phase).build().unwrap())
}

/// Each broad phase at each vector width that this machine has.
pub fn setups() -> Vec<WorldBuilder> {
    let with_width =
        |width| BROAD_PHASES.map(|broad_phase| World::builder().broad_phase(broad_phase).vector_width(width));
    vector_widths().into_iter().flat_map(with_width).collect()
}

/// A contact's ids, tags, and the bits of its normal, depth and point.
pub type Row = (BodyId, BodyId, [u64; 2], [u32; 5]);

fn bits(normal: Vec2, depth: f32, point: Vec2) -> [u32; 5] {
    [normal.x, normal.y, depth, point.x, point.y].map(f32::to_bits)
}

pub fn row(contact: jostle::Contact) -> Row {
    (contact.a(), contact.b(), contact.tags(), bits(contact.normal(), contact.depth(), contact.point()))
}

pub fn rows(frame: &Frame) -> Vec<Row> {
    frame.contacts().map(row).collect()
}

pub fn counts(world: &World, a: &BodyRef, b: &BodyRef) -> bool {
    let same_group = a.group() != 0 && a.group() == b.group();
    let root = |body: &BodyRef| successors(Some(body.id()), |&id| world.body(id)?.parent()).last();
    let is_excluded = !a.is_enabled() || !b.is_enabled() || root(a) == root(b) || world.is_pair_ignored(a.id(), b.id());
    !(a.is_fixed() && b.is_fixed() || same_group || is_excluded)
        && a.member() & b.mask() != 0
        && b.member() & a.mask() != 0
}

pub fn exact_row(world: &World, a: &BodyRef, b: &BodyRef) -> Option<Row> {
    let contact = narrow::contact(a.shape(), a.pose(), b.shape(), b.pose()).filter(|_| counts(world, a, b))?;
    Some((a.id(), b.id(), [a.tag(), b.tag()], bits(contact.normal(), contact.depth(), contact.point())))
}

/// What a frame must hold.
pub fn double_loop(world: &World) -> Vec<Row> {
    let bodies: Vec<_> = world.bodies().map(|body| (body, body.shape(), body.pose())).collect();
    let mut rows = Vec::new();
    for (at, (a, shape_a, pose_a)) in bodies.iter().enumerate() {
        let overlapping = bodies[at + 1..]
            .iter()
            .filter(|(_, shape, pose)| narrow::contact(shape_a, *pose_a, shape, *pose).is_some());
        rows.extend(overlapping.filter_map(|(b, ..)| exact_row(world, a, b)));
    }
    rows
}

/// Asserts that work on `size` bodies and contacts is linear in them.
///
/// A bucket of up to 256 entries is tested outright, a strip looks at up to 512 boxes for each of its own, and a tree
/// search passes eight nodes on each of about six levels. Quadratic code would do 10,000 times the bodies or more.
pub fn assert_linear(work: Work, size: usize) {
    let each = |count: usize| count / size;
    assert!(each(work.pairs_formed) <= 64 && each(work.parts_tested) <= 8, "{work:?} for {size}");
    assert!(each(work.boxes_compared) <= 1024 && each(work.nodes_visited) <= 128, "{work:?} for {size}");
}

/// Holds a frame against the contacts that it must have, and its events against those `before`.
pub fn check_frame(frame: &Frame, expected: &[Row], before: &[Row], context: &str) {
    let pairs = |rows: &[Row]| rows.iter().map(|row| (row.0, row.1)).collect::<BTreeSet<_>>();
    let (now, then, found) = (pairs(expected), pairs(before), rows(frame));
    let first_difference = found.iter().zip(expected).find(|(found, expected)| found != expected);
    assert_eq!((first_difference, frame.contacts().len()), (None, expected.len()), "{context}");
    let began = expected.iter().copied().filter(|row| !then.contains(&(row.0, row.1)));
    assert!(frame.began().map(row).eq(began), "began, {context}");
    let ended = before.iter().filter(|row| !now.contains(&(row.0, row.1))).map(|row| (row.0, row.1, row.2));
    assert!(frame.ended().map(|pair| (pair.a(), pair.b(), pair.tags())).eq(ended), "ended, {context}");
}

/// The double loop, skipping pairs that are far apart along x. It suits bodies less than 4 across.
pub fn sorted_loop(world: &World) -> Vec<Row> {
    let mut bodies: Vec<_> = world.bodies().map(|body| (body.position(), body)).collect();
    bodies.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let mut rows = Vec::new();
    for (at, (position, a)) in bodies.iter().enumerate() {
        let near = bodies[at + 1..].iter().take_while(|other| other.0.x - position.x <= 4.0);
        for (_, b) in near.filter(|other| (other.0.y - position.y).abs() <= 4.0) {
            rows.extend(if a.id() < b.id() { exact_row(world, a, b) } else { exact_row(world, b, a) });
        }
    }
    rows.sort();
    rows
}
