//! Builds the next still index, a few tasks in each step.

use std::sync::Arc;

use super::StillIndex;
use crate::base::BitSet;
use crate::broad::Request;
use crate::broad::index::{Goal, Index, Workspace};
use crate::broad::sink::{Counts, Search};

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Idle,
    Running,
    Ready,
}

#[derive(Default)]
pub(super) struct Rebuild {
    state: State,
    /// Those that it was begun with, less those that have changed since.
    pub members: BitSet,
    pub index: Arc<Index>,
    /// At least as many as the pairs among them whose bounds overlap.
    pub hidden_pairs: usize,
    workspace: Workspace,
}

impl Rebuild {
    pub fn is_idle(&self) -> bool {
        self.state == State::Idle
    }

    pub fn ready(&self) -> Option<StillIndex<'_>> {
        (self.state == State::Ready).then_some(StillIndex { members: &self.members, index: &self.index })
    }

    pub fn cancel(&mut self) {
        self.state = State::Idle;
        self.members.clear();
    }

    pub fn start(&mut self, members: &BitSet, hidden_pairs: usize) {
        // A snapshot may still hold the index before last.
        if Arc::get_mut(&mut self.index).is_none() {
            self.index = Arc::default();
        }
        if let Some(index) = Arc::get_mut(&mut self.index) {
            members.list(index.start_over());
            self.members.clone_from(members);
            self.hidden_pairs = hidden_pairs;
            self.state = State::Running;
        }
    }

    /// `budget` is in bodies, of which a whole build takes twice its members.
    pub fn advance(&mut self, request: &Request<'_>, budget: usize) {
        let Some(index) = Arc::get_mut(&mut self.index).filter(|_| self.state == State::Running) else { return };
        let counts = &Counts::default();
        let search = Search::new(request, counts);
        self.workspace.candidates.clear(request.proxies.slot_count(), request.wrap);
        if index.advance(Goal::Lasting, &search, &mut self.workspace, budget) {
            index.finish(Goal::Lasting, &search, &mut self.workspace);
            self.state = State::Ready;
        }
    }
}
