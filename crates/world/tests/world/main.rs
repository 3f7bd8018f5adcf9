//! The world's tests, in one binary.

mod allocation;
mod any;
mod bodies;
mod bulk;
mod drawing;
mod dynamics;
mod exclusions;
mod extremes;
mod families;
mod fans;
mod frames;
#[allow(dead_code, reason = "the trials use the rest")]
mod heap;
mod joints;
mod kept;
mod model;
mod mover;
mod neighbors;
mod queries;
mod support;
mod sweeps;
mod tiles;
mod wrap;
