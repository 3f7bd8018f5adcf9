//! Sorts a layer's tiles into grids.
//!
//! A grid is one body, and a game treats a body as a whole: as one-way, say, or as a sensor. So each class and set of
//! properties has a grid of its own.

use std::sync::Arc;

use jostle::{Pose, Shape, Tiles, Vec2, narrow};

use super::figures::{Figure, is_in_range};
use super::transform::Transform;
use crate::error::{Error, Result};
use crate::model::{Area, Cell, Label};

/// The most grids in a layer. Each spans the layer, so every query visits it; beyond this, bodies are the better form.
const MAX_GRIDS: usize = 64;

pub struct Grids {
    cell_size: Vec2,
    area: Area,
    /// Where the first cell has its top left corner.
    position: Vec2,
    grids: Vec<Grid>,
}

struct Grid {
    label: Arc<Label>,
    palette: Vec<Shape>,
    cells: Vec<([u32; 2], u16)>,
}

/// A shape in the palette of one of the grids.
#[derive(Clone, Copy)]
pub struct Entry {
    grid: usize,
    tile: u16,
}

/// How one tile is shared out.
#[derive(Default)]
pub struct Split {
    pub entries: Vec<Entry>,
    /// The figures that stay bodies.
    pub rest: Vec<Figure>,
    /// What is to be said of each cell that holds it.
    pub notes: Vec<String>,
}

impl Grids {
    pub fn new(cell_size: Vec2, area: Area, offset: Vec2) -> Self {
        let position = cell_size * Vec2::from(area.min.map(|at| at as f32)) + offset;
        Self { cell_size, area, position, grids: Vec::new() }
    }

    /// Adds to the palettes what fits of a tile. `in_cell` takes its image to a cell with its lower left at the origin.
    pub fn split(&mut self, figures: Vec<Figure>, in_cell: Transform) -> Split {
        let mut split = Split::default();
        let mut parts: Vec<Vec<_>> = Vec::new();
        for figure in figures {
            let Ok(part) = figure.placed(in_cell, self.cell_size * Vec2::new(-0.5, 0.5)) else {
                split.rest.push(figure);
                continue;
            };
            match self.grid_for(&figure.label, &part) {
                Ok(grid) => {
                    parts.resize_with(parts.len().max(grid + 1), Vec::new);
                    parts[grid].push((figure, part));
                }
                Err(reason) => split.keep([figure], reason),
            }
        }
        for (grid, parts) in parts.into_iter().enumerate().filter(|(_, parts)| !parts.is_empty()) {
            let (figures, parts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
            match self.palette_shape(&parts).and_then(|shape| self.grids[grid].add(shape)) {
                Ok(tile) => {
                    split.entries.push(Entry { grid, tile });
                    split.notes.extend(figures.iter().filter_map(Figure::change).map(String::from));
                }
                Err(reason) => split.keep(figures, reason),
            }
        }
        split.notes.sort();
        split.notes.dedup();
        split
    }

    pub fn set(&mut self, cell: Cell, entry: Entry) {
        let at = [cell.column.abs_diff(self.area.min[0]), cell.row.abs_diff(self.area.min[1])];
        self.grids[entry.grid].cells.push((at, entry.tile));
    }

    /// Yields each grid that holds a tile.
    pub fn finish(self) -> impl Iterator<Item = Result<(Shape, Pose, Arc<Label>)>> {
        self.grids.into_iter().filter(|grid| !grid.cells.is_empty()).map(move |grid| {
            let refuse = |error: narrow::Error| Error(error.to_string());
            let mut tiles = Tiles::new(self.cell_size, self.area.size(), grid.palette).map_err(refuse)?;
            for (cell, tile) in grid.cells {
                tiles.set(cell, Some(tile)).map_err(refuse)?;
            }
            Ok((Shape::tiles(tiles), Pose::new(self.position, 0.0), grid.label))
        })
    }

    fn grid_for(&mut self, label: &Arc<Label>, part: &(Shape, Pose)) -> std::result::Result<usize, &'static str> {
        self.palette_shape(std::slice::from_ref(part))?;
        if let Some(grid) = self.grids.iter().position(|grid| grid.label == *label) {
            return Ok(grid);
        }
        if self.grids.len() == MAX_GRIDS {
            return Err("tiles of more classes and properties than a layer has grids for");
        }
        self.grids.push(Grid { label: label.clone(), palette: Vec::new(), cells: Vec::new() });
        Ok(self.grids.len() - 1)
    }

    /// Returns the parts as one shape, if a grid would take it. Only a grid can say so, and an empty one costs little.
    fn palette_shape(&self, parts: &[(Shape, Pose)]) -> std::result::Result<Shape, &'static str> {
        let shape = match parts {
            [(shape, pose)] if *pose == Pose::IDENTITY => shape.clone(),
            _ => Shape::compound(parts.iter().cloned()).map_err(|_| "tiles with too many corners")?,
        };
        let takes = |size| Tiles::new(self.cell_size, size, [shape.clone()]).is_ok();
        let far_corner = self.position + self.cell_size * Vec2::from(self.area.size().map(|count| count as f32));
        if is_in_range(self.position) && is_in_range(far_corner) && takes(self.area.size()) {
            Ok(shape)
        } else if takes([1, 1]) {
            Err("tiles of a layer too wide for a grid")
        } else {
            Err("shapes that reach outside their cell")
        }
    }
}

impl Grid {
    fn add(&mut self, shape: Shape) -> std::result::Result<u16, &'static str> {
        let tile = u16::try_from(self.palette.len()).map_err(|_| "more different tiles than a palette holds")?;
        self.palette.push(shape);
        Ok(tile)
    }
}

impl Split {
    fn keep(&mut self, figures: impl IntoIterator<Item = Figure>, reason: &str) {
        self.rest.extend(figures);
        self.notes.push(format!("kept as bodies: {reason}"));
    }
}
