//! Tile grids in a world, and the numbers of parts in its results.

mod cost;
mod edits;
mod parts;
mod twin;

use jostle::{Body, BodyId, Shape, Tiles, World};

const DT: f32 = 1.0 / 60.0;

/// A grid of unit squares, filled where `is_filled` says.
fn bricks(size @ [columns, rows]: [u32; 2], is_filled: impl Fn(u32, u32) -> bool) -> Shape {
    let mut tiles = Tiles::new([1.0, 1.0], size, [Shape::rect([1.0, 1.0]).unwrap()]).unwrap();
    for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
        tiles.set([column, row], is_filled(column, row).then_some(0)).unwrap();
    }
    Shape::tiles(tiles)
}

/// A world with gravity, and one fixed body of this shape.
fn level(shape: Shape) -> (World, BodyId) {
    let mut world = World::builder().gravity([0.0, -10.0]).build().unwrap();
    let id = world.insert(Body::new(shape).fixed()).unwrap();
    (world, id)
}

fn run(world: &mut World, steps: usize) {
    for _ in 0..steps {
        world.step(DT).unwrap();
        world.validate();
    }
}
