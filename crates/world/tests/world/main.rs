//! The world's tests, in one binary.

mod allocation;
mod bodies;
mod extremes;
mod frames;
mod model;
mod support;
