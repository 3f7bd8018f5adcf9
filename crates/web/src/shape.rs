//! Shapes on the wire, and the cache of built ones.
//!
//! A shape is plain data in JavaScript, so nothing has to free it. Calls name it by its place in the cache, which
//! `ts/shape-cache.ts` fills and empties.

use std::cell::RefCell;

use jostle::{Shape, ShapeView, Tiles, Vec2};
use wasm_bindgen::prelude::*;

use crate::error::{Error, Result};
use crate::wire::{List, Reader, Write, keys, read, words};

keys!(ShapeKind: Point, Circle, Rect, Capsule, Segment, Polygon, Polyline, Compound, Tiles);

thread_local! {
    static CACHE: RefCell<Vec<Shape>> = const { RefCell::new(Vec::new()) };
}

pub fn cached(place: usize) -> Result<Shape> {
    CACHE.with_borrow(|cache| cache.get(place).cloned()).ok_or_else(|| "the shape has left the cache".into())
}

#[wasm_bindgen]
pub fn cache_shape(shape: &[f64]) -> Result<usize> {
    let shape = build(&mut Reader::new(shape), 0)?;
    Ok(CACHE.with_borrow_mut(|cache| {
        cache.push(shape);
        cache.len() - 1
    }))
}

#[wasm_bindgen]
pub fn clear_shape_cache() {
    CACHE.with_borrow_mut(Vec::clear);
}

#[wasm_bindgen]
pub fn cached_shape(place: usize) -> Result<Vec<f64>> {
    Ok(words(&cached(place)?))
}

#[wasm_bindgen]
pub fn convex_hull(points: &[f64]) -> Result<Vec<f64>> {
    Ok(words(&Shape::convex_hull(read::<Vec<Vec2>>(points))?))
}

#[wasm_bindgen]
pub fn scaled_shape(place: usize, factors: &[f64]) -> Result<Vec<f64>> {
    Ok(words(&cached(place)?.scaled(read::<Vec2>(factors))?))
}

#[wasm_bindgen]
pub fn shape_bounds(place: usize, pose: &[f64]) -> Result<Vec<f64>> {
    Ok(words(cached(place)?.bounds(read(pose))))
}

fn build(reader: &mut Reader, depth: usize) -> Result<Shape> {
    // The constructors check the depth only on the way back up, which is too late for the stack. A grid is one more level.
    if depth > Shape::MAX_COMPOUND_DEPTH + 1 {
        return Err(Error(format!("shapes are nested more than {} deep", Shape::MAX_COMPOUND_DEPTH)));
    }
    Ok(match reader.key().ok_or("the shape has no kind")? {
        ShapeKind::Point => Shape::point(),
        ShapeKind::Circle => Shape::circle(reader.read())?,
        ShapeKind::Rect => Shape::rect(reader.read::<Vec2>())?,
        ShapeKind::Capsule => Shape::capsule(reader.read::<Vec2>(), reader.read::<Vec2>(), reader.read())?,
        ShapeKind::Segment => Shape::segment(reader.read::<Vec2>(), reader.read::<Vec2>())?,
        ShapeKind::Polygon => Shape::polygon(reader.read::<Vec<Vec2>>())?,
        ShapeKind::Polyline => Shape::polyline(reader.read::<Vec<Vec2>>())?,
        ShapeKind::Compound => {
            let parts = (0..reader.read::<usize>()).map(|_| Ok((build(reader, depth + 1)?, reader.read())));
            Shape::compound(parts.collect::<Result<Vec<_>>>()?)?
        }
        ShapeKind::Tiles => {
            let cell_size: Vec2 = reader.read();
            let size = reader.read();
            let palette = (0..reader.read::<usize>()).map(|_| build(reader, depth + 1));
            let mut tiles = Tiles::new(cell_size, size, palette.collect::<Result<Vec<_>>>()?)?;
            for _ in 0..reader.read::<usize>() {
                tiles.set(reader.read(), Some(reader.read()))?;
            }
            Shape::tiles(tiles)
        }
    })
}

impl Write for ShapeKind {
    fn write(self, words: &mut Vec<f64>) {
        (self as u32).write(words);
    }
}

impl Write for &Shape {
    fn write(self, words: &mut Vec<f64>) {
        match self.view() {
            ShapeView::Point => ShapeKind::Point.write(words),
            ShapeView::Circle { radius } => (ShapeKind::Circle, radius).write(words),
            ShapeView::Rect { size } => (ShapeKind::Rect, size).write(words),
            ShapeView::Capsule { a, b, radius } => (ShapeKind::Capsule, a, b, radius).write(words),
            ShapeView::Segment { a, b } => (ShapeKind::Segment, a, b).write(words),
            ShapeView::Polygon { points } => (ShapeKind::Polygon, List(points.iter().copied())).write(words),
            ShapeView::Polyline { points } => (ShapeKind::Polyline, List(points.iter().copied())).write(words),
            ShapeView::Compound { parts } => {
                (ShapeKind::Compound, List(parts.iter().map(|(shape, pose)| (shape, *pose)))).write(words);
            }
            ShapeView::Tiles { tiles } => {
                let palette = List(tiles.palette().iter());
                (ShapeKind::Tiles, tiles.cell_size(), tiles.size(), palette, List(tiles.iter())).write(words);
            }
            // The enum is open. The other end refuses a kind that it does not know.
            _ => f64::NAN.write(words),
        }
    }
}
