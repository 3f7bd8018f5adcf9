//! Reuses the buffers of frames that nobody holds any more.

use std::sync::Arc;

use super::page::Page;
use super::{Frame, FrameData};
use crate::base::buffer::fetch;

/// How many frames a world keeps track of: enough for the snapshots of a rollback game. Any more are simply dropped.
pub(super) const POOL_LIMIT: usize = 32;

#[derive(Default)]
pub(crate) struct FramePool(Vec<Arc<FrameData>>);

impl FramePool {
    /// Has the frames that nobody holds let go of their labels, so that those can be reused too.
    pub fn release_labels(&mut self) {
        for frame in self.0.iter_mut().filter_map(Arc::get_mut) {
            (frame.labels, frame.labels_before) = (None, None);
        }
    }

    /// Brings the start of each frame's lists into the cache; see [`fetch`].
    #[inline]
    pub fn fetch(&self) -> u32 {
        let of_page = |Page { contacts, events, .. }: &Page| {
            fetch(contacts.slots(), |slots| slots[0])
                ^ fetch(&contacts.spots[..contacts.len], |spot| spot[0].to_bits())
                ^ contacts.depths.first().map_or(0, |depth| depth.to_bits())
                ^ events.began.first().map_or(0, |&at| at)
                ^ events.ended.first().map_or(0, |slots| slots[0])
        };
        let of_frame = |frame: &Arc<FrameData>| {
            let counts = Arc::strong_count(frame) + frame.labels.as_ref().map_or(0, Arc::strong_count);
            (counts + frame.hits.len() + frame.impulses.len()) as u32
                ^ frame.moved.word(0) as u32
                ^ frame.pages.first().map_or(0, of_page)
        };
        self.0.iter().take(2).fold(0, |sum, frame| sum ^ of_frame(frame))
    }

    /// Returns a frame that `fill` has written over an old one.
    pub fn make(&mut self, fill: impl FnOnce(&mut FrameData)) -> Frame {
        let free = self.0.iter().position(|frame| Arc::strong_count(frame) == 1).unwrap_or_else(|| {
            self.0.truncate(POOL_LIMIT - 1);
            self.0.push(Arc::default());
            self.0.len() - 1
        });
        if let Some(frame) = Arc::get_mut(&mut self.0[free]) {
            frame.by_second.reset();
            fill(frame);
        }
        Frame(self.0[free].clone())
    }
}
