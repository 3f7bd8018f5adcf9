//! Headless tests of a real `App`.

mod bad_values;
mod dynamics;
mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
mod harness;
mod hierarchy;
mod interpolation;
mod joints;
mod movers;
mod platformer;
mod queries;
mod random_edits;
mod reflection;
mod released;
mod schedule;
mod wrapping;
mod writes;
