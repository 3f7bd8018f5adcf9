//! Decides when bodies that have stopped moving are set aside.
//!
//! Setting them aside means indexing all the resting bodies anew. That is put off until the idle ones have wasted as
//! much time as it will take, so a wrong guess never costs more than a small factor.

use std::sync::Arc;

use crate::broad::{Index, PairFinder};
use crate::store::{Activity, Bodies};
use crate::world::Settings;

/// How many steps a body must go unchanged before it may rest, at the least and at the most.
const PATIENCE: [u8; 2] = [1, 128];
/// How many steps' worth of an idle body's cost it takes to index one that rests.
const INDEXING_COST: usize = 2;
/// Every awake body must probe the resting index, which costs about a third of what a body in it saves.
const AWAKE_PER_RESTING: usize = 3;
/// An index is dropped once it lists this many bodies for each that still rests, since probes wade through them all.
const MEMBERS_PER_RESTING: usize = 4;
/// An index that is replaced within this many steps, half of its newcomers gone, was built too eagerly.
const SHORT_LIFE: usize = 32;

/// A step that builds the index is a slow one, so fewer than one in a hundred does, unless a third of its bodies are new.
const LEAST_LIFE: usize = 128;

#[derive(Clone, Default)]
pub(crate) struct Rest {
    /// Shared, so that a snapshot neither copies nor rebuilds it. It still lists bodies that have woken since.
    index: Arc<Index>,
    /// At least as many as the pairs of resting bodies whose bounds overlap, which no step finds but `max_pairs` counts.
    hidden_pairs: usize,
    /// The sum over the steps since the index was built of the idle bodies that were awake.
    waste: usize,
    steps: usize,
    newcomers: usize,
    patience: u8,
}

impl Rest {
    pub fn index(&self, activity: &Activity) -> Option<&Index> {
        (activity.resting() > 0).then_some(&self.index)
    }

    pub fn hidden_pairs(&self) -> usize {
        self.hidden_pairs
    }

    pub fn wake_all(&mut self, activity: &mut Activity) {
        activity.wake_all();
        (self.hidden_pairs, self.waste) = (0, 0);
    }

    /// Ends a step that found `pairs` pairs.
    pub fn settle(&mut self, bodies: &mut Bodies, pairs: usize, settings: &Settings, finder: &mut PairFinder) {
        let activity = &mut bodies.activity;
        self.patience = self.patience.max(PATIENCE[0]);
        let idle = activity.age(self.patience);
        let (resting, moving) = (activity.resting(), activity.awake().len() - idle);
        self.steps = self.steps.saturating_add(1);
        if (resting + idle) * AWAKE_PER_RESTING < moving {
            // The margin keeps a world on the line from going back and forth.
            if resting > 0 && (resting + idle) * (AWAKE_PER_RESTING + 1) < moving {
                self.wake_all(activity);
            }
            return;
        }
        // The next index will be built once those that still rest have been awake for a while.
        if resting > 0 && self.index.len() > MEMBERS_PER_RESTING * resting {
            return self.wake_all(activity);
        }
        self.waste = self.waste.saturating_add(idle);
        let is_due = self.steps >= LEAST_LIFE || 2 * idle >= resting;
        if idle == 0 || !is_due || self.waste < INDEXING_COST * (resting + idle) {
            return;
        }

        let woken = self.index.len().saturating_sub(resting);
        let patience = if self.steps < SHORT_LIFE && 2 * woken > self.newcomers {
            2 * u16::from(self.patience)
        } else {
            self.patience.into()
        };
        if Arc::get_mut(&mut self.index).is_none() {
            self.index = Arc::default();
        }
        if let Some(index) = Arc::get_mut(&mut self.index) {
            bodies.settle(self.patience, index.start_over());
            finder.index_resting(index, bodies.items(), settings);
        }
        let patience = if self.steps > SHORT_LIFE * SHORT_LIFE { patience / 2 } else { patience };
        self.patience = patience.min(PATIENCE[1].into()) as u8;
        self.hidden_pairs = pairs.saturating_add(if resting > 0 { self.hidden_pairs } else { 0 });
        (self.waste, self.steps, self.newcomers) = (0, 0, idle);
    }
}
