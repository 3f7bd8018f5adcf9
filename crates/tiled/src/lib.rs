#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod choice;
mod convert;
mod error;
mod level;
mod limits;
mod map;
mod model;
mod property;
mod read;

pub use choice::Choice;
pub use error::Error;
pub use level::{Level, Piece, Source};
pub use map::Map;
pub use property::Property;
