//! The world's tests, in one binary.

mod allocation;
mod bodies;
mod drawing;
mod extremes;
mod frames;
mod model;
mod support;
