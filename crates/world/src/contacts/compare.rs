//! Compares a page with the last frame's: carries over the contacts of still bodies, and lists what began and ended.

use super::page::{ContactList, Events, Page, Slots, order_of};
use crate::base::BitSet;
use crate::base::buffer::first;

/// Lists the places in `old` of the contacts with a body that is not still, unless that is all of them.
pub(super) fn list_doubtful<'a>(old: &ContactList, still: &BitSet, doubtful: &'a mut Vec<u32>) -> Option<&'a [u32]> {
    if still.is_empty() {
        return None;
    }
    let doubtful = first(doubtful, old.len);
    let mut count = 0;
    for (at, &[a, b]) in (0..).zip(old.slots()) {
        doubtful[count] = at;
        count += usize::from(!(still.contains(a) & still.contains(b)));
    }
    (count < old.len).then_some(&doubtful[..count])
}

/// Fills a page with the old contacts, but with the fresh ones in place of the `doubtful`, and lists the events.
pub(super) fn carry_over(old: &ContactList, doubtful: &[u32], fresh: &ContactList, reused: &BitSet, page: &mut Page) {
    let (contacts, events, old_slots) = (&mut page.contacts, &mut page.events, old.slots());
    contacts.clear();
    contacts.make_room(old.len - doubtful.len() + fresh.len);
    let (began, ended) = (first(&mut events.began, fresh.len), first(&mut events.ended, doubtful.len()));
    let tested = first(&mut page.tested, fresh.len);
    page.tested_count = Some(fresh.len);
    let (mut began_count, mut ended_count, mut at_old, mut at_fresh) = (0, 0, 0, 0);
    for doubt in doubtful.iter().map(|&at| at as usize).chain([old.len]) {
        let until = old_slots.get(doubt).map_or(u64::MAX, |&slots| order_of(slots));
        while let Some(order) = fresh.slots().get(at_fresh).map(|&slots| order_of(slots)).filter(|&order| order < until)
        {
            let place = at_old + old_slots[at_old..doubt].partition_point(|&slots| order_of(slots) < order);
            contacts.extend(old, at_old..place);
            began[began_count] = contacts.len as u32;
            tested[at_fresh] = contacts.len as u32;
            contacts.push(fresh, at_fresh);
            (at_old, at_fresh, began_count) = (place, at_fresh + 1, began_count + 1);
        }
        contacts.extend(old, at_old..doubt);
        at_old = doubt + 1;

        let Some(&slots) = old_slots.get(doubt) else { break };
        let found_again = fresh.slots().get(at_fresh) == Some(&slots);
        if !found_again || !are_same_bodies(slots, reused) {
            ended[ended_count] = slots;
            ended_count += 1;
            if found_again {
                began[began_count] = contacts.len as u32;
                began_count += 1;
            }
        }
        if found_again {
            tested[at_fresh] = contacts.len as u32;
            contacts.push(fresh, at_fresh);
            at_fresh += 1;
        }
    }
    (events.began_count, events.ended_count) = (began_count, ended_count);
}

/// Lists the differences between two frames' contacts.
pub(super) fn list_events(old: &[Slots], new: &[Slots], reused: &BitSet, events: &mut Events) {
    if reused.is_empty() {
        differences(old, new, |_| true, events);
    } else {
        differences(old, new, |slots| are_same_bodies(slots, reused), events);
    }
}

/// A merge with no branch on its outcome, which would be wrong too often.
#[inline(never)]
fn differences(old: &[Slots], new: &[Slots], same_bodies: impl Fn(Slots) -> bool, events: &mut Events) {
    let (began, ended) = (first(&mut events.began, new.len()), first(&mut events.ended, old.len()));
    let (mut at_old, mut at_new, mut lasting) = (0, 0, 0);
    while at_old < old.len() && at_new < new.len() {
        let (order_old, order_new) = (order_of(old[at_old]), order_of(new[at_new]));
        // Unless it is an event, the next one overwrites it.
        (began[at_new - lasting], ended[at_old - lasting]) = (at_new as u32, old[at_old]);
        lasting += usize::from((order_old == order_new) & same_bodies(old[at_old]));
        at_old += usize::from(order_old <= order_new);
        at_new += usize::from(order_new <= order_old);
    }
    began[at_new - lasting..].iter_mut().zip(at_new..new.len()).for_each(|(place, at)| *place = at as u32);
    ended[at_old - lasting..old.len() - lasting].copy_from_slice(&old[at_old..]);
    (events.began_count, events.ended_count) = (new.len() - lasting, old.len() - lasting);
}

/// Returns whether both slots hold the bodies that they did in the last frame.
#[inline]
fn are_same_bodies([a, b]: Slots, reused: &BitSet) -> bool {
    !(reused.contains(a) | reused.contains(b))
}
