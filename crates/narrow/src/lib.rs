//! Shapes and exact tests between them.

#![no_std]
#![forbid(unsafe_code)]

mod kernel;

/// What the `jostle` crate builds on. Not part of the API: it changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::kernel::{Lanes, Solid, Touch, V2, circle_circle, touch};
}
