//! The buffers that a world reuses, and where a step gets those of its stages.
//!
//! Small worlds are stepped by the thousand, and each would find its own buffers gone from the cache. So they all borrow
//! their thread's.

use std::cell::Cell;

use super::journal::Journal;
use crate::base::{BodyId, HighWater, JointId};
use crate::bodies::UndoLog;
use crate::broad::SearchScratch;
use crate::ccd::{Blocker, Sweeper};
use crate::contacts::{FrameMaker, FramePool};
use crate::mover::MoverScratch;
use crate::query::SpareScratch;
use crate::solver::Solver;

/// A world with up to this many slots is small. The search for so few bodies learns nothing from step to step.
const SMALL: usize = 64;

thread_local! {
    static SHARED: Cell<Option<Box<StepScratch>>> = const { Cell::new(None) };
}

#[derive(Default)]
pub(super) struct WorldScratch {
    /// Only once the world has been large.
    step: Option<Box<StepScratch>>,
    pub frames: FramePool,
    pub mover: MoverScratch,
    pub neighbors: SpareScratch,
    pub undo_log: UndoLog,
    /// The joints of a body that is being removed.
    pub joint_ids: Vec<JointId>,
}

/// The buffers of the stages. No step reads what an earlier one left in them.
#[derive(Default)]
pub(super) struct StepScratch {
    pub journal: Journal,
    pub solver: Solver,
    pub out_of_range: Vec<BodyId>,
    pub sweeper: Sweeper,
    pub blocker: Blocker,
    pub search: SearchScratch,
    pub frames: FrameMaker,
    pub broken: Vec<JointId>,
    /// They are given back after a few seconds of a game, if they take more than about a megabyte.
    pub high_water: HighWater<256, 4096>,
}

/// A step's buffers while it runs, and whether they are the thread's.
pub(super) struct Loan {
    pub buffers: Box<StepScratch>,
    pub is_shared: bool,
}

impl WorldScratch {
    #[inline]
    pub fn borrow_for_step(&mut self, slot_count: usize) -> Loan {
        let is_shared = self.step.is_none() && slot_count <= SMALL;
        // A thread that is ending may have dropped its own.
        let buffers = if is_shared { SHARED.try_with(Cell::take).unwrap_or_default() } else { self.step.take() };
        Loan { buffers: buffers.unwrap_or_default(), is_shared }
    }

    #[inline]
    pub fn give_back(&mut self, Loan { buffers, is_shared }: Loan) {
        if is_shared {
            _ = SHARED.try_with(|shared| shared.set(Some(buffers)));
        } else {
            self.step = Some(buffers);
        }
    }
}
