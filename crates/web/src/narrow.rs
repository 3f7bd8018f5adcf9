//! The exact tests, which need no world. Shapes are places in the cache, and the other arguments follow in order.

use jostle::narrow::{self, Hit};
use jostle::{Pose, Vec2};
use wasm_bindgen::prelude::*;

use crate::error::Result;
use crate::shape::cached;
use crate::wire::{Reader, Write, read, words};

#[wasm_bindgen]
pub fn overlaps(a: usize, b: usize, poses: &[f64]) -> Result<bool> {
    let [pose_a, pose_b] = read(poses);
    Ok(narrow::overlaps(&cached(a)?, pose_a, &cached(b)?, pose_b))
}

#[wasm_bindgen]
pub fn contact(a: usize, b: usize, poses: &[f64]) -> Result<Vec<f64>> {
    let [pose_a, pose_b] = read(poses);
    let contact = narrow::contact(&cached(a)?, pose_a, &cached(b)?, pose_b);
    Ok(words(contact.map(|contact| (contact.normal(), contact.depth(), contact.point(), contact.parts()))))
}

#[wasm_bindgen]
pub fn separation(a: usize, b: usize, poses: &[f64]) -> Result<Vec<f64>> {
    let [pose_a, pose_b] = read(poses);
    let gap = narrow::separation(&cached(a)?, pose_a, &cached(b)?, pose_b);
    Ok(words(gap.map(|gap| (gap.distance(), gap.normal(), gap.points()))))
}

#[wasm_bindgen]
pub fn cast_ray(shape: usize, arguments: &[f64]) -> Result<Vec<f64>> {
    let reader = &mut Reader::new(arguments);
    Ok(words(narrow::cast_ray(&cached(shape)?, reader.read(), reader.ray()?)))
}

#[wasm_bindgen]
pub fn cast_shape(a: usize, b: usize, arguments: &[f64]) -> Result<Vec<f64>> {
    let reader = &mut Reader::new(arguments);
    let pose_a: Pose = reader.read();
    Ok(words(narrow::cast_shape(&cached(a)?, pose_a, reader.read::<Vec2>(), &cached(b)?, reader.read())))
}

#[wasm_bindgen]
pub fn point_in_rect(arguments: &[f64]) -> bool {
    let [point, center, size]: [Vec2; 3] = read(arguments);
    narrow::point_in_rect(point, center, size)
}

#[wasm_bindgen]
pub fn circle_circle(arguments: &[f64]) -> bool {
    let reader = &mut Reader::new(arguments);
    narrow::circle_circle(reader.read::<Vec2>(), reader.read(), reader.read::<Vec2>(), reader.read())
}

#[wasm_bindgen]
pub fn rect_rect(arguments: &[f64]) -> bool {
    let [center_a, size_a, center_b, size_b]: [Vec2; 4] = read(arguments);
    narrow::rect_rect(center_a, size_a, center_b, size_b)
}

#[wasm_bindgen]
pub fn rect_circle(arguments: &[f64]) -> bool {
    let reader = &mut Reader::new(arguments);
    let [rect_center, size, circle_center]: [Vec2; 3] = reader.read();
    narrow::rect_circle(rect_center, size, circle_center, reader.read())
}

impl Write for Hit {
    fn write(self, words: &mut Vec<f64>) {
        (self.distance(), self.point(), self.normal(), self.started_inside(), self.part()).write(words);
    }
}
