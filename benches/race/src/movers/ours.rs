//! `move_and_slide`, on one tile grid or on a body for each tile.

use super::level::{COLUMNS, ROWS, Tile, center};
use super::{Figure, Gait, HALF, Movers};
use crate::contacts::ours::VALID;
use crate::engine::{Started, Tally};
use jostle::{Body, Mover, Shape, Tiles, World};

const GROUND: u64 = 1;
const CHARACTER: u64 = 2;

pub fn on_a_grid(course: &Movers) -> Started<Movers> {
    let mut tiles = Tiles::new([1.0, 1.0], [COLUMNS as u32, ROWS as u32], Tile::ALL.map(shape)).expect(VALID);
    for (cell, tile) in course.level.tiles() {
        tiles.set(cell.map(|index| index as u32), Some(tile as u16)).expect(VALID);
    }
    start(course, [Body::new(Shape::tiles(tiles))])
}

pub fn on_bodies(course: &Movers) -> Started<Movers> {
    let shapes = Tile::ALL.map(shape);
    start(course, course.level.tiles().map(|(cell, tile)| Body::new(shapes[tile as usize].clone()).at(center(cell))))
}

fn shape(tile: Tile) -> Shape {
    let shape =
        if tile == Tile::Block { Shape::rect([1.0, 1.0]) } else { Shape::polygon(tile.corners().iter().copied()) };
    shape.expect(VALID)
}

fn start(course: &Movers, ground: impl IntoIterator<Item = Body>) -> Started<Movers> {
    let mut world = World::new();
    for body in ground {
        world.insert(body.fixed().with_layers(GROUND, CHARACTER)).expect(VALID);
    }
    let shape = match course.figure {
        Figure::Box => Shape::rect(HALF.map(|half| 2.0 * half)),
        Figure::Capsule => Shape::capsule([0.0, HALF[0] - HALF[1]], [0.0, HALF[1] - HALF[0]], HALF[0]),
    };
    let body = Body::new(shape.expect(VALID)).with_layers(CHARACTER, GROUND);
    let insert = |&start| (world.insert(body.clone().at(start)).expect(VALID), Gait::default());
    let mut characters: Vec<_> = course.starts.iter().map(insert).collect();
    // No later frame changes the level, so this is the only step that the moves need.
    world.step(0.0).expect(VALID);
    let mover = Mover::new([0.0, 1.0]);
    Some(Box::new(move |course: &Movers| {
        let mut tally = Tally::default();
        for ((id, gait), &input) in characters.iter_mut().zip(&course.inputs) {
            let slide = world.move_and_slide(*id, gait.wish(input), &mover).expect(VALID);
            gait.end(&course.level, slide.position().into(), slide.on_floor(), &mut tally);
        }
        tally
    }))
}
