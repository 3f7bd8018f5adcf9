//! The checks behind jostle's guarantees. Each takes any bytes, and panics if the library breaks a promise.
//!
//! The tests give them seeded bytes, and the targets in `fuzz/` give them a fuzzer's.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod answers;
pub mod call;
pub mod dice;
pub mod edits;
pub mod game;
pub mod golden;
pub mod images;
pub mod joints;
pub mod loading;
pub mod record;
pub mod shapes;
pub mod truth;
