//! What a simulation asks for: every agent's neighbors, fans of rays, and thousands of small worlds.

pub mod fans;
#[cfg(feature = "peers")]
mod kiddo;
pub mod neighbors;
#[cfg(feature = "peers")]
mod parry;
pub mod small_worlds;
