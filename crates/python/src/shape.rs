//! Making shapes, and taking them apart again.

use jostle::{Pose, ShapeView, Tiles, Vec2};
use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::arrays::{NO_ID, Output};
use crate::table::{Arguments, Refusal, unknown};

#[pyclass(frozen, eq, from_py_object, module = "jostle._core")]
#[derive(Clone, PartialEq)]
pub struct Shape(pub jostle::Shape);

fn made(shape: Result<jostle::Shape, jostle::narrow::Error>) -> PyResult<Shape> {
    Ok(Shape(shape.map_err(Refusal::from)?))
}

/// Returns a cell's index into the palette, or `None` for an empty cell.
pub fn tile(index: i64) -> Result<Option<u16>, Refusal> {
    let refusal = || Refusal(format!("tile is {index}; it must be an index into the palette, or -1 for none"));
    (index != NO_ID).then(|| u16::try_from(index).map_err(|_| refusal())).transpose()
}

#[pymethods]
impl Shape {
    #[staticmethod]
    fn point() -> Self {
        Self(jostle::Shape::point())
    }

    #[staticmethod]
    fn circle(radius: f32) -> PyResult<Self> {
        made(jostle::Shape::circle(radius))
    }

    #[staticmethod]
    fn rect(size: [f32; 2]) -> PyResult<Self> {
        made(jostle::Shape::rect(size))
    }

    #[staticmethod]
    fn capsule(a: [f32; 2], b: [f32; 2], radius: f32) -> PyResult<Self> {
        made(jostle::Shape::capsule(a, b, radius))
    }

    #[staticmethod]
    fn segment(a: [f32; 2], b: [f32; 2]) -> PyResult<Self> {
        made(jostle::Shape::segment(a, b))
    }

    #[staticmethod]
    fn from_points(py: Python<'_>, kind: &str, arguments: Arguments<'_>) -> PyResult<Self> {
        let table = arguments.table_for(None)?;
        let points = table.rows(0).map(|row| row.attempt(|row| row.point(0, "point")));
        let points = points.collect::<PyResult<Vec<_>>>()?;
        py.detach(|| match kind {
            "polygon" => made(jostle::Shape::polygon(points)),
            "polyline" => made(jostle::Shape::polyline(points)),
            "convex_hull" => made(jostle::Shape::convex_hull(points)),
            _ => Err(unknown(kind).into()),
        })
    }

    /// The columns are the parts, their positions and their angles.
    #[staticmethod]
    fn compound(py: Python<'_>, arguments: Arguments<'_>) -> PyResult<Self> {
        let table = arguments.table_for(None)?;
        let parts = table.rows(0).map(|row| {
            row.attempt(|row| Ok((row.shape(0).clone(), Pose::new(row.point(1, "position")?, row.angle(2)?))))
        });
        let parts = parts.collect::<PyResult<Vec<_>>>()?;
        py.detach(|| made(jostle::Shape::compound(parts)))
    }

    #[staticmethod]
    fn tiles(
        py: Python<'_>,
        grid: PyReadonlyArray2<'_, i64>,
        cell_size: [f32; 2],
        palette: Vec<Self>,
    ) -> PyResult<Self> {
        let size = [1, 0].map(|axis| u32::try_from(grid.shape()[axis]).unwrap_or(u32::MAX));
        let cells = grid.as_slice()?;
        py.detach(|| {
            let mut tiles = Tiles::new(cell_size, size, palette.into_iter().map(|shape| shape.0))?;
            for (at, &index) in (0..).zip(cells).filter(|&(_, &index)| index != NO_ID) {
                let [column, row] = [at % size[0], at / size[0]];
                let set = tile(index).and_then(|tile| Ok(tiles.set([column, row], tile)?));
                set.map_err(|refusal| Refusal(format!("row {row}, column {column}: {}", refusal.0)))?;
            }
            Ok(Self(jostle::Shape::tiles(tiles)))
        })
        .map_err(|refusal: Refusal| refusal.into())
    }

    fn scaled(&self, factors: [f32; 2]) -> PyResult<Self> {
        made(self.0.scaled(factors))
    }

    fn kind(&self) -> &'static str {
        match self.0.view() {
            ShapeView::Point => "point",
            ShapeView::Circle { .. } => "circle",
            ShapeView::Rect { .. } => "rect",
            ShapeView::Capsule { .. } => "capsule",
            ShapeView::Segment { .. } => "segment",
            ShapeView::Polygon { .. } => "polygon",
            ShapeView::Polyline { .. } => "polyline",
            ShapeView::Compound { .. } => "compound",
            ShapeView::Tiles { .. } => "tiles",
            _ => "unknown",
        }
    }

    /// Returns a tuple of what the constructor of its kind was given.
    fn arguments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let pair = |vector: Vec2| (vector.x, vector.y);
        match self.0.view() {
            ShapeView::Point => pyo3::types::PyTuple::empty(py).into_bound_py_any(py),
            ShapeView::Circle { radius } => (radius,).into_bound_py_any(py),
            ShapeView::Rect { size } => (pair(size),).into_bound_py_any(py),
            ShapeView::Capsule { a, b, radius } => (pair(a), pair(b), radius).into_bound_py_any(py),
            ShapeView::Segment { a, b } => (pair(a), pair(b)).into_bound_py_any(py),
            ShapeView::Polygon { points } | ShapeView::Polyline { points } => {
                (Vec2::array(points.to_vec(), py)?,).into_bound_py_any(py)
            }
            ShapeView::Compound { parts } => {
                let shapes: Vec<_> = parts.iter().map(|(shape, _)| Self(shape.clone())).collect();
                let positions = Vec2::array(parts.iter().map(|(_, pose)| pose.position()).collect(), py)?;
                let angles = f32::array(parts.iter().map(|(_, pose)| pose.angle()).collect(), py)?;
                (shapes, positions, angles).into_bound_py_any(py)
            }
            ShapeView::Tiles { tiles } => {
                let [columns, rows] = tiles.size();
                let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| tiles.get([column, row])));
                let grid = i64::array(cells.map(|tile| tile.map_or(NO_ID, i64::from)).collect(), py)?;
                let palette: Vec<_> = tiles.palette().iter().cloned().map(Self).collect();
                (grid.call_method1("reshape", (rows, columns))?, pair(tiles.cell_size()), palette).into_bound_py_any(py)
            }
            _ => Err(unknown(self.kind()).into()),
        }
    }
}
