//! A call's arguments as columns, and refusals that name their row.

use jostle::narrow::MAX_LENGTH;
use jostle::{Error, Vec2};
use numpy::{PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::shape::Shape;
use crate::worlds::Worlds;

/// Why a value was refused. Python sees a `ValueError`.
pub struct Refusal(pub String);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(match error {
            // Python never sees a `BodyId`, and the row tells which body it is.
            Error::UnsuitableBody { role, expected, .. } => format!("this body cannot be {role}; {expected}"),
            _ => error.to_string(),
        })
    }
}

impl From<jostle::narrow::Error> for Refusal {
    fn from(error: jostle::narrow::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self(reason.to_owned())
    }
}

impl From<Refusal> for PyErr {
    fn from(refusal: Refusal) -> Self {
        PyValueError::new_err(refusal.0)
    }
}

/// What Python passes: the shape of one world's rows, the columns, and the shapes that a column may index.
///
/// A column is indexed by world, row and component, and an axis of length 1 is shared. Its words are the bits of `f64`s
/// or of integers, so that one type serves every property.
#[derive(FromPyObject)]
pub struct Arguments<'py>(Vec<usize>, Vec<PyReadonlyArray3<'py, u64>>, Vec<Shape>);

impl Arguments<'_> {
    pub fn table(&self, worlds: &Worlds) -> PyResult<Table<'_>> {
        self.table_for(worlds.batch_size())
    }

    /// `batch_size` is `None` for a lone world.
    pub fn table_for(&self, batch_size: Option<usize>) -> PyResult<Table<'_>> {
        let Self(shape, arrays, shapes) = self;
        let rows = shape.iter().product();
        let mut columns = Vec::with_capacity(arrays.len());
        for array in arrays {
            let [world_count, row_count, width] = [0, 1, 2].map(|axis| array.shape()[axis]);
            if ![1, batch_size.unwrap_or(1)].contains(&world_count) || ![1, rows].contains(&row_count) {
                return Err(PyValueError::new_err("a column does not fit its table"));
            }
            columns.push(Column {
                words: array.as_slice()?,
                world_step: if world_count == 1 { 0 } else { row_count * width },
                row_step: if row_count == 1 { 0 } else { width },
            });
        }
        Ok(Table { shape, batch_size, rows, columns, shapes })
    }
}

struct Column<'a> {
    words: &'a [u64],
    world_step: usize,
    row_step: usize,
}

/// [`Arguments`] in a form that needs no interpreter.
pub struct Table<'a> {
    shape: &'a [usize],
    batch_size: Option<usize>,
    rows: usize,
    columns: Vec<Column<'a>>,
    shapes: &'a [Shape],
}

impl Table<'_> {
    /// Returns how many rows all the worlds have together.
    pub fn len(&self) -> usize {
        self.rows * self.batch_size.unwrap_or(1)
    }

    pub fn rows(&self, world: usize) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.rows).map(move |index| Row { table: self, world, index })
    }

    /// Returns a column's words as they were given, which may be those of one shared row.
    pub fn words(&self, column: usize) -> &[u64] {
        self.columns[column].words
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table<'a>,
    world: usize,
    index: usize,
}

impl<'a> Row<'a> {
    /// Returns the row's place among those of all the worlds.
    pub fn number(self) -> usize {
        self.world * self.table.rows + self.index
    }

    pub fn world(self) -> usize {
        self.world
    }

    #[inline(always)]
    fn word(self, column: usize, component: usize) -> u64 {
        let column = &self.table.columns[column];
        column.words[self.world * column.world_step + self.index * column.row_step + component]
    }

    pub fn bits(self, column: usize) -> u64 {
        self.word(column, 0)
    }

    pub fn id(self, column: usize) -> i64 {
        self.bits(column) as i64
    }

    pub fn flag(self, column: usize) -> bool {
        self.bits(column) != 0
    }

    pub fn index(self, column: usize, name: &str) -> Result<u32, Refusal> {
        let value = self.id(column);
        u32::try_from(value).map_err(|_| Refusal(format!("{name} is {value}; it must be from 0 to {}", u32::MAX)))
    }

    pub fn double(self, column: usize) -> f64 {
        f64::from_bits(self.bits(column))
    }

    pub fn real(self, column: usize) -> f32 {
        self.double(column) as f32
    }

    /// Returns `None` for infinity, and refuses a finite number that would round to it.
    pub fn finite(self, column: usize, name: &str) -> Result<Option<f32>, Refusal> {
        match (self.double(column), self.real(column)) {
            (f64::INFINITY, _) => Ok(None),
            (given, f32::INFINITY) => Err(Refusal(format!("{name} is {given:?}; it must fit in float32, or be inf"))),
            (_, value) => Ok(Some(value)),
        }
    }

    #[inline(always)]
    pub fn doubles(self, column: usize) -> [f64; 2] {
        [0, 1].map(|component| f64::from_bits(self.word(column, component)))
    }

    pub fn vector(self, column: usize) -> Vec2 {
        self.doubles(column).map(|component| component as f32).into()
    }

    /// Returns `None` for the zero vector.
    pub fn direction(self, column: usize) -> Option<Vec2> {
        Some(self.vector(column)).filter(|&direction| direction != Vec2::ZERO)
    }

    /// Is [`vector`](Self::vector) for the calls in which jostle would take a bad one and find nothing.
    pub fn point(self, column: usize, name: &str) -> Result<Vec2, Refusal> {
        let Vec2 { x, y } = self.vector(column);
        if x.abs() <= MAX_LENGTH && y.abs() <= MAX_LENGTH {
            return Ok(Vec2::new(x, y));
        }
        Err(Refusal(format!("{name} is ({x:?}, {y:?}); it must be from -1e9 to 1e9 on each axis")))
    }

    pub fn angle(self, column: usize) -> Result<f32, Refusal> {
        let angle = self.real(column);
        if angle.is_finite() { Ok(angle) } else { Err(Refusal(format!("angle is {angle:?}; it must be finite"))) }
    }

    pub fn shape(self, column: usize) -> &'a jostle::Shape {
        &self.table.shapes[self.bits(column) as usize].0
    }

    /// Runs a job on the row, and names the row in its refusal.
    pub fn attempt<T>(self, job: impl FnOnce(Self) -> Result<T, Refusal>) -> PyResult<T> {
        job(self).map_err(|refusal| self.refuse(refusal))
    }

    #[cold]
    fn refuse(self, Refusal(reason): Refusal) -> PyErr {
        let mut rest = self.index;
        let mut indices = Vec::new();
        for &length in self.table.shape.iter().rev() {
            indices.insert(0, (rest % length).to_string());
            rest /= length;
        }
        let world = self.table.batch_size.map(|_| format!("world {}", self.world));
        let row = match &indices[..] {
            [] => None,
            [index] => Some(format!("row {index}")),
            _ => Some(format!("row ({})", indices.join(", "))),
        };
        let place = world.into_iter().chain(row).collect::<Vec<_>>().join(", ");
        PyValueError::new_err(if place.is_empty() { reason } else { format!("{place}: {reason}") })
    }
}

/// The answer to a name that the Python half should never have passed.
pub fn unknown(name: &str) -> Refusal {
    Refusal(format!("{name:?} is not known"))
}
