//! The shapes that a grid's cells may hold.

use alloc::boxed::Box;
use alloc::vec::Vec;

use glam::{DVec2, Vec2};

use super::Tiles;
use crate::math::{DAabb, Transform};
use crate::shape::mesh::Mesh;
use crate::shape::seams::solid_edges;
use crate::{Error, Pose, Shape};

/// 2^-20. A tile may stick out of its cell by this share of the cell's longer side, as one that was turned does.
const OVERHANG: f64 = 1.0 / (1 << 20) as f64;

/// An edge of a tile that lies on a side of its cell.
pub struct Border {
    /// The part's place in the tile, and the edge's in the part.
    pub edge: (u32, usize),
    /// The columns and rows to the cell on that side.
    pub outward: [i32; 2],
    /// Where it starts and ends along the side.
    pub ends: [f64; 2],
}

pub struct Palette {
    pub given: Box<[Shape]>,
    /// The same shapes, each in a form that has a mesh.
    meshed: Box<[Shape]>,
    /// Those of each shape, in order of their edges.
    borders: Box<[Box<[Border]>]>,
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
        let borders = meshed.iter().map(|shape| borders_of(mesh_of(shape), cell_size)).collect();
        Ok(Self { given, meshed: meshed.into(), borders, stride, aabb })
    }

    #[inline]
    pub fn mesh(&self, tile: u16) -> &Mesh {
        mesh_of(&self.meshed[usize::from(tile)])
    }

    #[inline]
    pub fn borders(&self, tile: u16) -> &[Border] {
        &self.borders[usize::from(tile)]
    }
}

fn borders_of(mesh: &Mesh, cell_size: Vec2) -> Box<[Border]> {
    let half = cell_size.as_dvec2() * 0.5;
    let mut borders = Vec::new();
    for part in mesh.parts(Transform::IDENTITY) {
        for (edge, [from, to]) in solid_edges(part).enumerate() {
            if let Some(axis) = (0..2).find(|&axis| from[axis] == to[axis] && from[axis].abs() == half[axis]) {
                let mut outward = [0; 2];
                outward[axis] = if from[axis] < 0.0 { -1 } else { 1 };
                borders.push(Border { edge: (part.index, edge), outward, ends: [from[1 - axis], to[1 - axis]] });
            }
        }
    }
    borders.into()
}

#[inline]
fn mesh_of(shape: &Shape) -> &Mesh {
    shape.mesh().expect("a shape with no mesh was put in a compound")
}
