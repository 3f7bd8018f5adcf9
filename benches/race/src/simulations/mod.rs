//! What a simulation asks for: every agent's neighbors, fans of rays, thousands of small worlds, and wrapping.

pub mod fans;
#[cfg(feature = "peers")]
mod kiddo;
pub mod neighbors;
#[cfg(feature = "peers")]
mod parry;
pub mod small_worlds;
pub mod wrapping;
