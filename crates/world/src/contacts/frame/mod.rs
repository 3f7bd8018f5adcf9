//! What a step found.

mod by_second;
mod contact;
mod hit;
mod impulse;
mod iter;
mod label_table;
mod labels;
pub(crate) mod page;
mod pool;
#[cfg(feature = "_instrument")]
mod validate;

use std::fmt;
use std::sync::Arc;

use crate::base::{BitSet, BodyId, JointId};
use by_second::BySecond;
pub use contact::{Contact, Pair};
pub use hit::{Hits, SweptHit};
pub(crate) use impulse::StoredImpulse;
pub use impulse::{Impulse, Impulses};
pub use iter::{Began, Contacts, ContactsOf, Ended};
#[cfg(feature = "serde")]
pub(crate) use label_table::Label;
pub(crate) use label_table::LabelTable;
use label_table::LabelView;
pub(crate) use labels::Labels;
use page::Page;
pub(crate) use pool::FramePool;

/// What one step found. It does not borrow the world, never changes, and is cheap to clone.
#[derive(Clone, Default)]
pub struct Frame(pub(crate) Arc<FrameData>);

#[derive(Default)]
pub(crate) struct FrameData {
    pub pages: Vec<Page>,
    pub labels: Option<Arc<LabelTable>>,
    /// Those of the frame before, for the pairs that ended.
    pub labels_before: Option<Arc<LabelTable>>,
    /// Tells which bodies were still.
    pub still_edition: Option<u64>,
    pub out_of_range: Vec<BodyId>,
    pub hits: Vec<SweptHit>,
    pub impulses: Vec<StoredImpulse>,
    pub moved: BitSet,
    pub broken: Vec<JointId>,
    by_second: BySecond,
}

impl FrameData {
    #[inline]
    pub fn labels(&self) -> LabelView<'_> {
        self.labels.as_deref().map(LabelTable::view).unwrap_or_default()
    }

    #[inline]
    pub fn labels_before(&self) -> LabelView<'_> {
        self.labels_before.as_deref().map(LabelTable::view).unwrap_or_default()
    }
}

impl Frame {
    /// Yields every pair of bodies that overlap: each once, with `a < b`, sorted by `(a, b)`.
    #[inline]
    pub fn contacts(&self) -> Contacts<'_> {
        Contacts::new(&self.0)
    }

    /// Yields one body's contacts, each turned so that the body is `a`, sorted by `b`.
    ///
    /// The first call on a frame indexes all of its contacts.
    pub fn contacts_of(&self, id: BodyId) -> ContactsOf<'_> {
        ContactsOf::new(&self.0, id)
    }

    /// Yields the contacts that the frame before did not have, in the order of [`contacts`](Self::contacts).
    #[inline]
    pub fn began(&self) -> Began<'_> {
        Began::new(&self.0)
    }

    /// Yields the pairs that the frame before had and this one has not, whatever the cause, in the same order.
    ///
    /// Their ids, tags and layers are those of the frame before, so a removed body still has them.
    #[inline]
    pub fn ended(&self) -> Ended<'_> {
        Ended::new(&self.0)
    }

    /// Yields, in order, the bodies that this step would have carried past ±1e9. Each stopped there, with no velocity.
    pub fn out_of_range(&self) -> impl ExactSizeIterator<Item = BodyId> + Clone + '_ {
        self.0.out_of_range.iter().copied()
    }

    /// Yields, in order, the joints that this step broke and removed.
    pub fn broken(&self) -> impl ExactSizeIterator<Item = JointId> + Clone + '_ {
        self.0.broken.iter().copied()
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Frame");
        fields.field("contacts", &self.contacts()).field("began", &self.began()).field("ended", &self.ended());
        fields.field("hits", &self.0.hits).finish_non_exhaustive()
    }
}
