//! Compares a page with the last frame's: carries over the contacts of resting bodies, and lists what began and ended.

use crate::buffer::first;
use crate::frame::Reborn;
use crate::frame::page::{ContactList, Events, Slots, order_of};
use crate::store::{Activity, RESTING};

/// When less than one contact in this many is fresh, skipping ahead while the two frames agree pays.
const MOSTLY_CARRIED: usize = 8;

/// Lists the places in `old` of the contacts between two resting bodies, which still hold.
pub(super) fn list_carried<'a>(old: &ContactList, activity: &Activity, carried: &'a mut Vec<u32>) -> &'a [u32] {
    if activity.resting() < 2 {
        return &[];
    }
    let (carried, states, mut count) = (first(carried, old.len), activity.states(), 0);
    for (at, &[a, b]) in (0..).zip(old.slots()) {
        carried[count] = at;
        count += usize::from(states[a as usize] | states[b as usize] == RESTING);
    }
    &carried[..count]
}

/// Overwrites `merged` with the carried contacts and the fresh ones, in order.
pub(super) fn merge(old: &ContactList, carried: &[u32], fresh: &ContactList, merged: &mut ContactList) {
    let len = carried.len() + fresh.len;
    merged.len = 0;
    merged.make_room(len);
    let (old, fresh, (slots, spots, depths)) = (old.rows(), fresh.rows(), merged.tail(len));
    let (mut next_carried, mut next_fresh) = (0, 0);
    for ((slots, spot), depth) in slots.iter_mut().zip(spots).zip(depths) {
        let until = fresh.0.get(next_fresh).map_or(u64::MAX, |&slots| order_of(slots));
        match carried.get(next_carried).map(|&at| at as usize) {
            Some(at) if order_of(old.0[at]) < until => {
                (*slots, *spot, *depth) = (old.0[at], old.1[at], old.2[at]);
                next_carried += 1;
            }
            _ => {
                (*slots, *spot, *depth) = (fresh.0[next_fresh], fresh.1[next_fresh], fresh.2[next_fresh]);
                next_fresh += 1;
            }
        }
    }
    merged.len = len;
}

/// Lists the differences between two frames' contacts, of which `carried` are known to be in both.
pub(super) fn list_events(old: &[Slots], new: &[Slots], carried: usize, reborn: &Reborn, events: &mut Events) {
    let same_bodies = |[a, b]: Slots| !(reborn.has(a) | reborn.has(b));
    match (reborn.is_empty(), (new.len() - carried) * MOSTLY_CARRIED < new.len()) {
        (true, true) => differences::<true>(old, new, |_| true, events),
        (true, false) => differences::<false>(old, new, |_| true, events),
        (false, true) => differences::<true>(old, new, same_bodies, events),
        (false, false) => differences::<false>(old, new, same_bodies, events),
    }
}

/// A merge with no branch on its outcome, which would be wrong too often, unless it is told to skip ahead.
#[inline(never)]
fn differences<const SKIP_AHEAD: bool>(
    old: &[Slots],
    new: &[Slots],
    same_bodies: impl Fn(Slots) -> bool,
    events: &mut Events,
) {
    let (began, ended) = (first(&mut events.began, new.len()), first(&mut events.ended, old.len()));
    let (mut at_old, mut at_new, mut lasting) = (0, 0, 0);
    while at_old < old.len() && at_new < new.len() {
        let (order_old, order_new) = (order_of(old[at_old]), order_of(new[at_new]));
        let lasts = (order_old == order_new) & same_bodies(old[at_old]);
        if !(SKIP_AHEAD && lasts) {
            // Unless it is an event, the next one overwrites it.
            (began[at_new - lasting], ended[at_old - lasting]) = (at_new as u32, old[at_old]);
            at_old += usize::from(order_old <= order_new);
            at_new += usize::from(order_new <= order_old);
            lasting += usize::from(lasts);
        } else {
            (at_old, at_new, lasting) = (at_old + 1, at_new + 1, lasting + 1);
        }
    }
    began[at_new - lasting..].iter_mut().zip(at_new..new.len()).for_each(|(place, at)| *place = at as u32);
    ended[at_old - lasting..old.len() - lasting].copy_from_slice(&old[at_old..]);
    (events.began_count, events.ended_count) = (new.len() - lasting, old.len() - lasting);
}
