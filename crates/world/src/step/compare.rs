//! Compares a page with the last frame's: carries over the contacts of resting bodies, and lists what began and ended.

use std::sync::Arc;

use crate::buffer::first;
use crate::frame::page::{ContactList, Events, Page, Slots, order_of};
use crate::frame::{Findings, Label, LabelTable};
use crate::simd::VectorWidth;
use crate::store::{Activity, RESTING};

pub(super) struct Comparison<'a> {
    before: &'a Findings,
    /// The new labels, if they differ from the old. Then a slot may hold another body than it did.
    relabelled: Option<&'a [Label]>,
    activity: &'a Activity,
    width: VectorWidth,
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Findings, labels: &'a LabelTable, activity: &'a Activity, width: VectorWidth) -> Self {
        let same_labels = before.labels.as_ref().is_none_or(|before| Arc::ptr_eq(before, labels));
        Self { before, relabelled: (!same_labels).then_some(labels), activity, width }
    }

    /// Whether the contacts that were just found must be merged with old ones, and so cannot go straight into the page.
    pub fn carries_over(&self) -> bool {
        self.activity.resting() > 1
    }

    pub fn finish_page(&self, number: usize, fresh: &ContactList, page: &mut Page) {
        let none = ContactList::default();
        let old = self.before.pages.get(number).map_or(&none, |page| &page.contacts);
        if self.carries_over() {
            carry_over(old, fresh, self.activity.states(), &mut page.contacts);
        }
        let _ = self.width;
        match self.relabelled {
            None => list_events(old.slots(), page.contacts.slots(), |_| true, &mut page.events),
            Some(labels) => {
                let before = self.before.labels();
                let version = |labels: &[Label], slot: u32| labels.get(slot as usize).map_or(0, |label| label.version);
                let same_body = |slot| version(labels, slot) == version(before, slot);
                list_events(old.slots(), page.contacts.slots(), |[a, b]| same_body(a) & same_body(b), &mut page.events);
            }
        }
    }
}

/// Merges the fresh contacts with the old ones between two resting bodies.
fn carry_over(old: &ContactList, fresh: &ContactList, states: &[u8], merged: &mut ContactList) {
    merged.make_room(old.len + fresh.len + 1);
    let (mut len, mut next_old) = (0, 0);
    for next_fresh in 0..=fresh.len {
        let until = fresh.slots().get(next_fresh).map_or(u64::MAX, |&slots| order_of(slots));
        while let Some(&[a, b]) = old.slots().get(next_old).filter(|&&slots| order_of(slots) <= until) {
            merged.copy(len, old, next_old);
            len += usize::from(states[a as usize] | states[b as usize] == RESTING);
            next_old += 1;
        }
        if next_fresh < fresh.len {
            merged.copy(len, fresh, next_fresh);
            len += 1;
        }
    }
    merged.len = len;
}

#[inline(always)]
fn list_events(old: &[Slots], new: &[Slots], same_bodies: impl Fn(Slots) -> bool, events: &mut Events) {
    let (began, ended) = (first(&mut events.began, new.len()), first(&mut events.ended, old.len()));
    let (mut at_old, mut at_new, mut began_count, mut ended_count) = (0, 0, 0, 0);
    while at_old < old.len() && at_new < new.len() {
        let (order_old, order_new) = (order_of(old[at_old]), order_of(new[at_new]));
        let (old_is_due, new_is_due) = (order_old <= order_new, order_new <= order_old);
        let lasts = old_is_due & new_is_due & same_bodies(old[at_old]);
        (began[began_count], ended[ended_count]) = (at_new as u32, old[at_old]);
        began_count += usize::from(new_is_due & !lasts);
        ended_count += usize::from(old_is_due & !lasts);
        at_old += usize::from(old_is_due);
        at_new += usize::from(new_is_due);
    }
    began[began_count..].iter_mut().zip(at_new..new.len()).for_each(|(place, at)| *place = at as u32);
    ended[ended_count..][..old.len() - at_old].copy_from_slice(&old[at_old..]);
    (events.began_count, events.ended_count) = (began_count + new.len() - at_new, ended_count + old.len() - at_old);
}
