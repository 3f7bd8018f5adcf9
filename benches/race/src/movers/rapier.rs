//! Rapier's character controller, on each of three forms of the level.
//!
//! The characters are not in its world, so it pays for no step and no upkeep of its tree. Climbing steps is off, as it is
//! for jostle.

use super::level::{Level, Tile, center};
use super::{Figure, Gait, HALF, Movers};
use crate::engine::{Started, Tally};
use jostle_scenes::DT;
use rapier2d::control::KinematicCharacterController;
use rapier2d::prelude::*;
use std::collections::BTreeSet;

/// jostle's default, at which the ramps can be walked.
const MAX_SLOPE_DEGREES: f32 = 50.0;

/// A collider for each tile.
pub fn on_tiles(course: &Movers) -> Started<Movers> {
    start(course, course.level.tiles().map(|(cell, tile)| run_of(cell, tile, 1)))
}

/// A collider for each ramp, and for each run of blocks in a row.
pub fn on_merged_rows(course: &Movers) -> Started<Movers> {
    let level = &course.level;
    let is_block = |column: usize, row| level.get([column, row]) == Some(Tile::Block);
    let runs = level.tiles().filter_map(|(cell @ [column, row], tile)| match tile {
        Tile::Block if column > 0 && is_block(column - 1, row) => None,
        Tile::Block => Some(run_of(cell, tile, (column..).take_while(|&next| is_block(next, row)).count())),
        _ => Some(run_of(cell, tile, 1)),
    });
    start(course, runs)
}

/// A segment for each straight stretch of the ground's outline.
pub fn on_outlines(course: &Movers) -> Started<Movers> {
    let point = |corner: [i32; 2]| Vector::from(corner.map(|value| value as f32));
    start(course, outline(&course.level).into_iter().map(|[from, to]| ColliderBuilder::segment(point(from), point(to))))
}

fn run_of(cell: [usize; 2], tile: Tile, length: usize) -> ColliderBuilder {
    let collider = match tile {
        Tile::Block => ColliderBuilder::cuboid(length as f32 / 2.0, 0.5),
        _ => ColliderBuilder::convex_polyline(tile.corners().iter().map(|&at| at.into()).collect())
            .expect("it is convex"),
    };
    collider.translation(Vector::from(center(cell)) + Vector::X * (length - 1) as f32 / 2.0)
}

/// Returns the tiles' edges that no other tile shares, with those in line joined.
fn outline(level: &Level) -> Vec<[[i32; 2]; 2]> {
    let mut edges = BTreeSet::new();
    for (cell, tile) in level.tiles() {
        let corners = tile.corners();
        let corner = |at: usize| [0, 1].map(|axis| (center(cell)[axis] + corners[at % corners.len()][axis]) as i32);
        for at in 0..corners.len() {
            if !edges.remove(&[corner(at + 1), corner(at)]) {
                edges.insert([corner(at), corner(at + 1)]);
            }
        }
    }
    let beyond = |from: [i32; 2], to: [i32; 2]| [0, 1].map(|axis| 2 * to[axis] - from[axis]);
    let next = |&[from, to]: &[[i32; 2]; 2]| edges.get(&[to, beyond(from, to)]).copied();
    let firsts = edges.iter().filter(|&&[from, to]| !edges.contains(&[beyond(to, from), from]));
    firsts.map(|&first| [first[0], std::iter::successors(Some(first), next).last().unwrap_or(first)[1]]).collect()
}

fn start(course: &Movers, ground: impl Iterator<Item = ColliderBuilder>) -> Started<Movers> {
    let mut world = PhysicsWorld::new();
    for collider in ground {
        world.colliders.insert(collider);
    }
    world.step();
    let shape = match course.figure {
        Figure::Box => SharedShape::cuboid(HALF[0], HALF[1]),
        Figure::Capsule => SharedShape::capsule_y(HALF[1] - HALF[0], HALF[0]),
    };
    let controller = KinematicCharacterController {
        max_slope_climb_angle: MAX_SLOPE_DEGREES.to_radians(),
        min_slope_slide_angle: MAX_SLOPE_DEGREES.to_radians(),
        ..Default::default()
    };
    let mut characters: Vec<_> = course.starts.iter().map(|&start| (Vector::from(start), Gait::default())).collect();
    Some(Box::new(move |course: &Movers| {
        let queries = world.query_pipeline();
        let mut tally = Tally::default();
        for ((position, gait), &input) in characters.iter_mut().zip(&course.inputs) {
            let pose = Pose::from_translation(*position);
            let movement = controller.move_shape(DT, &queries, &*shape, &pose, gait.wish(input).into(), |_| {});
            *position += movement.translation;
            gait.end(&course.level, (*position).into(), movement.grounded, &mut tally);
        }
        tally
    }))
}
