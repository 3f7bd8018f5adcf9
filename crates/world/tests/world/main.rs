//! The world's tests, in one binary.

mod allocation;
mod any;
mod bodies;
mod drawing;
mod dynamics;
mod extremes;
mod frames;
mod model;
mod mover;
mod queries;
mod support;
mod sweeps;
