//! The pairs that meet across the edge of a world that wraps.
//!
//! An index holds each body once, where it is, and the images of the bodies near an edge probe it. One of any such two
//! reaches out of the range, so for the pairs within a set it is enough to index those that do: the rim.

use super::BroadPhase;
use super::index::{Goal, Index, Workspace};
use super::sink::Search;
use crate::base::{Aabb, Laps, NO_LAPS, Proxies, Slot, aabb};

/// Boxes are gathered this many at a time, which fit in a first-level cache.
const BLOCK: usize = 256;

/// What an index of a world that wraps knows besides its members.
#[derive(Default)]
pub(super) struct Edges {
    /// Around all the members. It is endless along an open axis.
    hull: Aabb,
    rim: Option<Box<Index>>,
}

#[derive(Default)]
pub(super) struct EdgeScratch {
    images: Vec<(Laps, Slot)>,
    probers: Vec<Slot>,
}

impl Edges {
    /// Measures an index's members, and finds their pairs across the edges if those are wanted.
    pub fn build(&mut self, members: &[Slot], goal: Goal, search: &Search<'_>, workspace: &mut Workspace) {
        let rim = self.rim.get_or_insert_with(|| Box::new(Index::nested(1)));
        let slots = rim.start_over();
        let mut rim_hull = aabb::NOWHERE;
        each_outside(search.proxies, members, search.wrap.interior(), |slot, bounds| {
            slots.push(slot);
            rim_hull = aabb::union(rim_hull, bounds);
        });
        self.hull = aabb::union(search.wrap.interior(), rim_hull);
        if goal.has_pairs() && !slots.is_empty() {
            rim.build(BroadPhase::Grid, Goal::Probes, search, workspace);
            probe_with_images(rim, rim_hull, &Search { is_among_probers: true, ..*search }, members, workspace);
        }
    }

    /// Finds the pairs of a prober and a member of the index that meet across an edge.
    pub fn probe(&self, index: &Index, search: &Search<'_>, probers: &[Slot], workspace: &mut Workspace) {
        probe_with_images(index, self.hull, search, probers, workspace);
    }
}

fn probe_with_images(index: &Index, hull: Aabb, search: &Search<'_>, probers: &[Slot], workspace: &mut Workspace) {
    let EdgeScratch { mut images, probers: mut alike } = std::mem::take(&mut workspace.edges);
    images.clear();
    each_outside(search.proxies, probers, search.wrap.clear_of_images(hull), |slot, bounds| {
        search.wrap.each_image(hull, || bounds, |laps| images.extend((laps != NO_LAPS).then_some((laps, slot))));
    });
    images.sort_unstable_by_key(|&([x, y], _)| u16::from_le_bytes([x as u8, y as u8]));
    for run in images.chunk_by(|a, b| a.0 == b.0) {
        alike.clear();
        alike.extend(run.iter().map(|&(_, slot)| slot));
        index.probe_directly(&Search { laps: run[0].0, ..*search }, &alike, workspace);
    }
    workspace.edges = EdgeScratch { images, probers: alike };
}

/// Visits the bodies whose boxes are not strictly inside another.
#[inline(always)]
fn each_outside(proxies: Proxies<'_>, slots: &[Slot], inner: Aabb, mut visit: impl FnMut(Slot, Aabb)) {
    let mut boxes = [[0.0; 4]; BLOCK];
    for block in slots.chunks(BLOCK) {
        proxies.gather(block, &mut boxes);
        for (&slot, &bounds) in block.iter().zip(&boxes) {
            if aabb::reaches_out(bounds, inner) {
                visit(slot, bounds);
            }
        }
    }
}
