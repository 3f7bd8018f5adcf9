//! Results as NumPy arrays, which take over a vector's memory.

use jostle::Vec2;
use numpy::{Element, IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;

pub type Array<'py> = Bound<'py, PyAny>;

/// The id that stands for no body.
pub const NO_ID: i64 = -1;

/// One row of an array.
pub trait Output: Sized + Send {
    fn array(rows: Vec<Self>, py: Python<'_>) -> PyResult<Array<'_>>;
}

macro_rules! scalar_outputs {
    ($($scalar:ty),*) => {$(
        impl Output for $scalar {
            fn array(rows: Vec<Self>, py: Python<'_>) -> PyResult<Array<'_>> {
                Ok(rows.into_pyarray(py).into_any())
            }
        }
    )*};
}
scalar_outputs!(bool, f32, i64);

impl<T: Element, const WIDTH: usize> Output for [T; WIDTH] {
    fn array(rows: Vec<Self>, py: Python<'_>) -> PyResult<Array<'_>> {
        let shape = [rows.len(), WIDTH];
        Ok(rows.into_flattened().into_pyarray(py).reshape(shape)?.into_any())
    }
}

impl Output for Vec2 {
    fn array(rows: Vec<Self>, py: Python<'_>) -> PyResult<Array<'_>> {
        <[f32; 2]>::array(rows.into_iter().map(Into::into).collect(), py)
    }
}

/// Returns one field of each item.
pub fn column<'py, I, T: Output>(py: Python<'py>, items: &[I], field: impl Fn(&I) -> T) -> PyResult<Array<'py>> {
    T::array(items.iter().map(field).collect(), py)
}
