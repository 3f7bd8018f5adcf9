//! The pairs that meet across the edge of a world that wraps.
//!
//! An index holds each body once, where it is, and the images of the bodies near an edge probe it. One of any such two
//! reaches out of the range, so for the pairs within a set it is enough to index those that do: the rim.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec4;

use super::BroadPhase;
use super::boxes::Boxes;
use super::index::{Goal, Index, ThreadScratch, Workspace};
use super::sink::{Check, Overflow, Search, Sink};
use crate::base::buffer::exactly;
use crate::base::simd::dispatch;
use crate::base::{Aabb, Laps, Proxies, Slot, aabb};

/// Boxes are gathered this many at a time, which fit in a first-level cache and take no time to clear.
const BLOCK: usize = 64;
/// Up to this many tests, trying each image of the rim on the whole band is quicker than indexing the rim.
const FEW_TESTS: usize = 1 << 15;
/// The band is taken this share wider than the last one had to be, so that as a rule one pass finds it.
const SPARE_WIDTH: f32 = 0.25;

/// What an index of a world that wraps knows besides its members.
#[derive(Default)]
pub(super) struct Edges {
    /// Around all the members. It is endless along an open axis.
    hull: Aabb,
    /// How far the band is guessed to reach into the range, on each side.
    band_widths: [f32; 4],
    rim: Option<Box<Index>>,
}

#[derive(Default)]
pub(super) struct EdgeScratch {
    /// The members near enough to an edge to meet an image of the rim.
    band: Vec<Slot>,
    images: Vec<(Laps, Slot)>,
    probers: Vec<Slot>,
}

impl Edges {
    /// Measures an index's members, and finds their pairs across the edges if those are wanted.
    pub fn build(&mut self, members: &[Slot], goal: Goal, search: &Search<'_>, workspace: &mut Workspace) {
        let interior = search.wrap.interior();
        let guess = (Vec4::from(interior) - Vec4::from(self.band_widths) * aabb::OUTWARD).into();
        let rim = self.rim.get_or_insert_with(|| Box::new(Index::nested(1)));
        let rim_slots = rim.start_over();
        let mut rim_hull = aabb::NOWHERE;
        let mut band = std::mem::take(&mut workspace.edges.band);
        band.clear();
        each_outside(search.proxies, members, guess, |slot, bounds| {
            band.push(slot);
            if aabb::reaches_out(bounds, interior) {
                rim_slots.push(slot);
                rim_hull = aabb::union(rim_hull, bounds);
            }
        });
        self.hull = aabb::union(interior, rim_hull);
        if goal.has_pairs() && !rim_slots.is_empty() {
            let clear = search.wrap.clear_of_images(rim_hull);
            if !aabb::contains(clear, guess) {
                band.clear();
                each_outside(search.proxies, members, clear, |slot, _| band.push(slot));
            }
            // An open axis has no band, and would give NaN.
            let width = |side: usize| ((interior[side] - clear[side]) * aabb::OUTWARD[side]).max(0.0);
            self.band_widths = [0, 1, 2, 3].map(|side| width(side) * (1.0 + SPARE_WIDTH));
            if search.check == Check::None && rim_slots.len() * band.len() <= FEW_TESTS {
                let ThreadScratch { sink, boxes, .. } = &mut exactly(&mut workspace.threads, 1)[0];
                boxes.fill(band.iter().map(|&slot| (search.proxies.bounds(slot), slot)));
                let images = &mut workspace.edges.images;
                images.clear();
                rim_slots.iter().for_each(|&slot| add_images(search, slot, self.hull, images));
                sink.collect(search, &mut workspace.candidates.outputs(1)[0], |sink| {
                    dispatch!(search.width.0, simd => test_images(simd, search, images, (boxes, band.len()), sink))
                });
            } else {
                rim.build(BroadPhase::Grid, Goal::Probes, search, workspace);
                probe_with_images(rim, rim_hull, &Search { is_among_probers: true, ..*search }, &band, workspace);
            }
        }
        workspace.edges.band = band;
    }

    /// Finds the pairs of a prober and a member of the index that meet across an edge.
    pub fn probe(&self, index: &Index, search: &Search<'_>, probers: &[Slot], workspace: &mut Workspace) {
        probe_with_images(index, self.hull, search, probers, workspace);
    }
}

fn probe_with_images(index: &Index, hull: Aabb, search: &Search<'_>, probers: &[Slot], workspace: &mut Workspace) {
    let mut images = std::mem::take(&mut workspace.edges.images);
    let mut alike = std::mem::take(&mut workspace.edges.probers);
    images.clear();
    each_outside(search.proxies, probers, search.wrap.clear_of_images(hull), |slot, _| {
        add_images(search, slot, hull, &mut images);
    });
    images.sort_unstable_by_key(|&([x, y], _)| u16::from_le_bytes([x as u8, y as u8]));
    for run in images.chunk_by(|a, b| a.0 == b.0) {
        alike.clear();
        alike.extend(run.iter().map(|&(_, slot)| slot));
        index.probe_directly(&Search { laps: run[0].0, ..*search }, &alike, workspace);
    }
    workspace.edges.images = images;
    workspace.edges.probers = alike;
}

/// Lists a body's images that meet `hull`, but not the body itself.
#[inline]
fn add_images(search: &Search<'_>, slot: Slot, hull: Aabb, images: &mut Vec<(Laps, Slot)>) {
    search.wrap.images_across(hull, search.proxies.bounds(slot)).for_each(|laps| images.push((laps, slot)));
}

#[inline(always)]
fn test_images<S: Simd>(
    simd: S,
    search: &Search<'_>,
    images: &[(Laps, Slot)],
    (band, len): (&Boxes, usize),
    sink: &mut Sink,
) -> Result<(), Overflow> {
    for &(laps, slot) in images {
        band.test(
            simd,
            (search.wrap.image_bounds(search.proxies.bounds(slot), laps), slot),
            0..len,
            false,
            #[inline(always)]
            |others, hit| sink.push_lanes::<S>(slot, others, hit & !others.simd_eq(slot), false),
        );
        sink.pause(search)?;
    }
    Ok(())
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
