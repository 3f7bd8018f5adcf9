//! The WebAssembly half of the npm package. Its exports are private to `ts/`, which checks types and holds the API.
//!
//! Small values cross as lists of numbers ([`wire`]), and long ones as typed arrays ([`column`]).

#![forbid(unsafe_code)]

mod body;
mod bulk;
mod column;
mod error;
mod frame;
mod id;
mod joint;
mod mover;
mod narrow;
mod query;
mod shape;
mod wire;
mod world;
