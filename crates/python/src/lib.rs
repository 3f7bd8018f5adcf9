//! `jostle._core`, the compiled half of the Python package.
//!
//! The Python half checks types and broadcasts, and hands each call over as a [table](table::Table) with a row for each
//! body, joint or query. This half runs the rows on one world or on many, and returns flat arrays.

#![forbid(unsafe_code)]

mod add;
mod arrays;
mod edit;
mod frames;
mod joints;
mod mover;
mod numbering;
mod pairs;
mod queries;
mod read;
mod rehearsal;
mod shape;
mod state;
mod table;
mod worlds;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        add::add_bodies,
        edit::{edit_bodies, remove_bodies},
        frames::{Frames, latest_frames, step},
        joints::{add_joints, edit_joints, read_joints, remove_joints},
        mover::{Slides, slide},
        pairs::pairs,
        queries::{all_hits, covering, first_hits, nearest, offsets, pairs_within},
        read::{outlines, read_bodies, read_shapes},
        shape::Shape,
        worlds::Worlds,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
