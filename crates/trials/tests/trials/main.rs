//! The tests behind docs/guarantees.md and docs/saving.md, in one binary.

mod checksum;
mod fixtures;
#[path = "../../../world/tests/world/heap.rs"]
mod heap;
mod lone;
mod rollback;
mod saving;
mod seeded;
mod slotmap_assumptions;
mod soak;
mod wrapping;
