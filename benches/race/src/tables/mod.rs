//! The tables about a plain step.

pub mod builds;
pub mod contacts;
pub mod memory;
pub mod scaling;
pub mod stages;
