//! The shapes that a grid's cells may hold.

use alloc::boxed::Box;
use alloc::vec::Vec;

use glam::{DVec2, Vec2};

use super::Tiles;
use crate::math::DAabb;
use crate::shape::mesh::Mesh;
use crate::{Error, Pose, Shape};

/// 2^-20. A tile may stick out of its cell by this share of the cell's longer side, as one that was turned does.
const OVERHANG: f64 = 1.0 / (1 << 20) as f64;

pub struct Palette {
    pub given: Box<[Shape]>,
    /// The same shapes, each in a form that has a mesh.
    meshed: Box<[Shape]>,
    /// The most convex parts that a shape has, and at least 1.
    pub stride: u32,
    /// Around all the shapes.
    pub aabb: DAabb,
}

impl Palette {
    pub fn new(shapes: impl IntoIterator<Item = Shape>, cell_size: Vec2) -> Result<Self, Error> {
        let given: Box<[Shape]> = shapes.into_iter().take(Tiles::MAX_PALETTE + 1).collect();
        if given.len() > Tiles::MAX_PALETTE {
            return Err(Error::TooMany {
                shape: "tile grid",
                items: "shapes in its palette",
                limit: Tiles::MAX_PALETTE,
            });
        }
        let room: DVec2 = cell_size.as_dvec2() * 0.5 + f64::from(cell_size.max_element()) * OVERHANG;
        let mut meshed = Vec::with_capacity(given.len());
        let mut stride = 1;
        let mut aabb = DAabb::EMPTY;
        for (index, shape) in given.iter().enumerate() {
            let shape = match shape.mesh() {
                Some(_) => shape.clone(),
                None => Shape::compound([(shape.clone(), Pose::IDENTITY)])?,
            };
            let mesh = mesh_of(&shape);
            if mesh.aabb.min.cmplt(-room).any() || mesh.aabb.max.cmpgt(room).any() {
                let [min, max] = [mesh.aabb.min, mesh.aabb.max].map(|corner| corner.as_vec2());
                return Err(Error::TileTooLarge { index, min, max, cell_size });
            }
            stride = stride.max(mesh.part_count() as u32);
            aabb = aabb.join(mesh.aabb);
            meshed.push(shape);
        }
        Ok(Self { given, meshed: meshed.into(), stride, aabb })
    }

    #[inline]
    pub fn mesh(&self, tile: u16) -> &Mesh {
        mesh_of(&self.meshed[usize::from(tile)])
    }
}

#[inline]
fn mesh_of(shape: &Shape) -> &Mesh {
    shape.mesh().expect("a shape with no mesh was put in a compound")
}
