//! The iterators over a frame.

use std::fmt;
use std::iter::{FusedIterator, Zip};
use std::ops::Range;
use std::slice::Iter;

use super::by_second::{Chains, ContactIndex, END};
use super::label_table::LabelView;
use super::page::{ContactList, Page, Slots};
use super::{Contact, FrameData, Pair};
use crate::base::{BodyId, PAGE_BITS, Slot, slot_of, version_of};

#[inline(always)]
fn contact_at(list: &ContactList, at: usize, labels: LabelView<'_>) -> Option<Contact> {
    let pair = Pair::new(*list.slots.get(at)?, labels);
    Some(Contact::new(pair, *list.spots.get(at)?, *list.depths.get(at)?, list.parts.get(at)))
}

/// The contacts of a frame, from [`Frame::contacts`](super::Frame::contacts).
#[derive(Clone)]
pub struct Contacts<'a> {
    labels: LabelView<'a>,
    pages: Iter<'a, Page>,
    current: Rows<'a>,
    parts: Iter<'a, [u32; 2]>,
}

type Rows<'a> = Zip<Zip<Iter<'a, Slots>, Iter<'a, [f32; 4]>>, Iter<'a, f32>>;

impl<'a> Contacts<'a> {
    #[inline]
    pub(super) fn new(frame: &'a FrameData) -> Self {
        Self {
            labels: frame.labels(),
            pages: frame.pages.iter(),
            current: [].iter().zip(&[]).zip(&[]),
            parts: [].iter(),
        }
    }
}

impl Iterator for Contacts<'_> {
    type Item = Contact;

    #[inline(always)]
    fn next(&mut self) -> Option<Contact> {
        loop {
            if let Some(((&slots, &spot), &depth)) = self.current.next() {
                return Some(Contact::new(Pair::new(slots, self.labels), spot, depth, self.parts.next()));
            }
            let list = &self.pages.next()?.contacts;
            self.current = list.slots[..list.len].iter().zip(&list.spots).zip(&list.depths);
            self.parts = list.parts.iter();
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(self.current.len(), &self.pages, |page| page.contacts.len)
    }
}

/// The contacts that the frame before did not have, from [`Frame::began`](super::Frame::began).
#[derive(Clone)]
pub struct Began<'a> {
    labels: LabelView<'a>,
    pages: Iter<'a, Page>,
    list: Option<&'a ContactList>,
    current: Iter<'a, u32>,
}

impl<'a> Began<'a> {
    #[inline]
    pub(super) fn new(frame: &'a FrameData) -> Self {
        Self { labels: frame.labels(), pages: frame.pages.iter(), list: None, current: [].iter() }
    }
}

impl Iterator for Began<'_> {
    type Item = Contact;

    #[inline(always)]
    fn next(&mut self) -> Option<Contact> {
        loop {
            if let Some(&at) = self.current.next() {
                return contact_at(self.list?, at as usize, self.labels);
            }
            let page = self.pages.next()?;
            (self.list, self.current) = (Some(&page.contacts), page.events.began().iter());
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(self.current.len(), &self.pages, |page| page.events.began_count)
    }
}

/// The pairs that have parted since the frame before, from [`Frame::ended`](super::Frame::ended).
#[derive(Clone)]
pub struct Ended<'a> {
    labels: LabelView<'a>,
    pages: Iter<'a, Page>,
    current: Iter<'a, Slots>,
}

impl<'a> Ended<'a> {
    #[inline]
    pub(super) fn new(frame: &'a FrameData) -> Self {
        Self { labels: frame.labels_before(), pages: frame.pages.iter(), current: [].iter() }
    }
}

impl Iterator for Ended<'_> {
    type Item = Pair;

    #[inline(always)]
    fn next(&mut self) -> Option<Pair> {
        loop {
            if let Some(&slots) = self.current.next() {
                return Some(Pair::new(slots, self.labels));
            }
            self.current = self.pages.next()?.events.ended().iter();
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        exactly(self.current.len(), &self.pages, |page| page.events.ended_count)
    }
}

fn exactly(current: usize, pages: &Iter<'_, Page>, count: impl Fn(&Page) -> usize) -> (usize, Option<usize>) {
    let len = current + pages.clone().map(count).sum::<usize>();
    (len, Some(len))
}

impl ExactSizeIterator for Contacts<'_> {}
impl ExactSizeIterator for Began<'_> {}
impl ExactSizeIterator for Ended<'_> {}

/// One body's contacts, from [`Frame::contacts_of`](super::Frame::contacts_of).
#[derive(Clone)]
pub struct ContactsOf<'a> {
    frame: &'a FrameData,
    chains: &'a Chains,
    slot: Slot,
    as_second: ContactIndex,
    as_first: Range<usize>,
}

impl<'a> ContactsOf<'a> {
    pub(super) fn new(frame: &'a FrameData, id: BodyId) -> Self {
        let (slot, labels) = (slot_of(id), frame.labels());
        let chains = frame.by_second.get(&frame.pages, labels.slot_count());
        let mut contacts = Self { frame, chains, slot, as_second: END, as_first: 0..0 };
        if let Some(page) = frame.pages.get((slot >> PAGE_BITS) as usize)
            && labels.version(slot) == Some(version_of(id))
        {
            let slots = page.contacts.slots();
            let start = slots.partition_point(|&[a, _]| a < slot);
            contacts.as_first = start..start + slots[start..].iter().take_while(|&&[a, _]| a == slot).count();
            contacts.as_second = chains.head(slot);
        }
        contacts
    }
}

impl Iterator for ContactsOf<'_> {
    type Item = Contact;

    fn next(&mut self) -> Option<Contact> {
        let (pages, labels) = (&self.frame.pages, self.frame.labels());
        while self.as_second != END {
            let [page, at] = self.as_second.map(|part| part as usize);
            self.as_second = self.chains.after(self.as_second);
            if pages[page].contacts.slots[at][1] == self.slot {
                return contact_at(&pages[page].contacts, at, labels).map(Contact::turned);
            }
        }
        let at = self.as_first.next()?;
        contact_at(&pages[(self.slot >> PAGE_BITS) as usize].contacts, at, labels)
    }
}

macro_rules! pair_iterators {
    ($($name:ident yields $item:ident),*) => {$(
        impl<'a> $name<'a> {
            /// Keeps the pairs with one body on `layers_a` and the other on `layers_b`, and turns each so that `a` is
            /// the one on `layers_a`. A pair that fits both ways comes once, as it was.
            #[inline]
            pub fn between(self, layers_a: u64, layers_b: u64) -> impl Iterator<Item = $item> + Clone + use<'a> {
                self.filter_map(move |item| item.between(layers_a, layers_b))
            }
        }

        impl FusedIterator for $name<'_> {}

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.debug_list().entries(self.clone()).finish()
            }
        }
    )*};
}
pub(super) use pair_iterators;

pair_iterators!(Contacts yields Contact, Began yields Contact, ContactsOf yields Contact, Ended yields Pair);
