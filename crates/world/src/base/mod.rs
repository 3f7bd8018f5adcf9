//! What every other module builds on: ids, boxes, wrapping, filters, errors, sets of slots, vectors and tasks.

pub(crate) mod aabb;
mod bit_set;
pub(crate) mod buffer;
mod dirty_set;
pub(crate) mod error;
mod excluded_pairs;
mod filter;
mod high_water;
mod id;
mod joint_id;
mod proxies;
pub(crate) mod simd;
mod sort;
mod sparse_map;
mod sparse_set;
mod step_context;
mod tasks;
pub(crate) mod work;
mod wrap;

pub(crate) use aabb::Aabb;
pub(crate) use bit_set::BitSet;
pub(crate) use dirty_set::DirtySet;
pub use error::Error;
pub(crate) use excluded_pairs::{ExcludedPairs, Reasons};
pub(crate) use filter::Filter;
pub(crate) use high_water::HighWater;
pub use id::BodyId;
pub(crate) use id::{MAX_BODIES, NO_VERSION, PAGE_BITS, Slot, id_from, slot_of, version_of};
pub use joint_id::JointId;
pub(crate) use proxies::Proxies;
pub(crate) use sort::{counting_sort, merge_tail};
pub(crate) use sparse_map::SparseMap;
pub(crate) use sparse_set::SparseSet;
pub(crate) use step_context::StepContext;
pub(crate) use tasks::parallel_for;
pub(crate) use wrap::{Laps, NO_LAPS, Wrap};
