//! Seeded scenes for tests, benchmarks and examples.
//!
//! A [`Scene`] moves its own items and lists what changed, so that every engine sees the same frames. The same kind,
//! count and seed give the same bits on every platform.
//!
//! The race builds this crate against earlier commits of jostle too, so it makes only calls that 0.1.0 has.
//!
//! ```
//! use jostle_scenes::{Kind, Scene};
//!
//! let mut scene = Scene::new(Kind::Calm, 1000, 1);
//! scene.advance();
//! assert_eq!(scene.changes().moved.len(), 10);
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod bouncing;
mod item;
mod kind;
mod layout;
mod mirror;
mod random;
mod rigid;
mod scene;
mod specimen;
mod steering;

pub use bouncing::bouncing;
pub use item::{Area, Form, Item};
pub use kind::{Kind, UnknownScene};
pub use mirror::Mirror;
pub use random::Random;
pub use rigid::{Overlap, RigidKind, RigidScene, Tie};
pub use scene::{Changes, Scene};
pub use specimen::{Placement, Specimen};

/// The seconds from one frame to the next.
pub const DT: f32 = 1.0 / 60.0;
