//! Tests of the narrow crate through its public and hidden items.

mod building;
mod cases;
mod concave;
mod derived;
mod fuzzed;
mod kit;
mod parts;
mod pitfalls;
mod properties;
mod saving;
mod slow;
mod tiles;
mod touching;
