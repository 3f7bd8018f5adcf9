//! The scene as a user would sort it for an index that knows no layers or fixed bodies.

use super::solid::{Solid, collide};
use crate::engine::Tally;
use jostle_scenes::{Item, Scene};

/// The scene split up, so that a peer skips the pairs that cannot count.
pub struct Groups {
    pub solids: Vec<Solid>,
    /// The bodies that go into the per-frame index.
    pub indexed: Vec<u32>,
    /// The places in `indexed` of the bodies that ever change.
    pub restless: Vec<u32>,
    /// Whether two indexed bodies can be a pair.
    pub mutual: bool,
    /// Bodies that never move: indexed once, and met only by `indexed`.
    pub fixed: Vec<u32>,
    /// Moving bodies that meet only `indexed`: they query it, and are never indexed.
    pub probes: Vec<u32>,
    /// Each body's member and mask, or nothing where the groups already say which pairs count.
    layers: Vec<[u64; 2]>,
}

impl Groups {
    pub fn new(items: &[Item]) -> Self {
        let those = |keep: &dyn Fn(&Item) -> bool| -> Vec<u32> {
            (0..items.len() as u32).filter(|&i| keep(&items[i as usize])).collect()
        };
        let layers = |item: &Item| [item.member, item.mask];
        let mut teams: Vec<_> = items.iter().map(layers).collect();
        teams.sort_unstable();
        teams.dedup();
        let meet = |a: &[u64; 2], b: &[u64; 2]| a[0] & b[1] != 0 && b[0] & a[1] != 0;
        // Of two teams that meet only each other, the smaller is indexed.
        let smaller = match &teams[..] {
            [a, b] if meet(a, b) && !meet(a, a) && !meet(b, b) && !items.iter().any(|item| item.fixed) => {
                Some(if 2 * those(&|item| layers(item) == *a).len() < items.len() { *a } else { *b })
            }
            _ => None,
        };
        let settled = smaller.is_some() || teams.iter().all(|a| teams.iter().all(|b| meet(a, b)));
        let indexed = those(&|item| !item.fixed && smaller.is_none_or(|team| layers(item) == team));
        let changes = |item: &Item| item.moves() || item.spin != 0.0;
        Self {
            solids: items.iter().map(Solid::new).collect(),
            restless: (0..indexed.len() as u32).filter(|&at| changes(&items[indexed[at as usize] as usize])).collect(),
            indexed,
            mutual: smaller.is_none(),
            fixed: those(&|item| item.fixed),
            probes: those(&|item| smaller.is_some_and(|team| layers(item) != team)),
            layers: if settled { Vec::new() } else { items.iter().map(layers).collect() },
        }
    }

    /// Takes the scene's changes. A replaced body counts as a move, as if its slot came from a pool.
    pub fn update(&mut self, scene: &Scene) {
        let (items, changes) = (scene.items(), scene.changes());
        for list in [&changes.moved, &changes.teleported, &changes.replaced] {
            for &i in list {
                self.solids[i as usize].position = items[i as usize].position;
            }
        }
        for &i in &changes.turned {
            self.solids[i as usize].turn_to(items[i as usize].angle);
        }
    }

    pub fn solid(&self, i: u32) -> &Solid {
        &self.solids[i as usize]
    }

    /// Returns the member and mask that an index with layers should give the body.
    pub fn layers(&self, i: u32) -> [u64; 2] {
        self.layers.get(i as usize).copied().unwrap_or([1, !0])
    }

    #[inline]
    pub fn counts(&self, a: u32, b: u32) -> bool {
        self.layers.is_empty() || {
            let (a, b) = (self.layers[a as usize], self.layers[b as usize]);
            (a[0] & b[1] != 0) & (b[0] & a[1] != 0)
        }
    }

    /// Adds the contact of a pair that an index found, if there is one.
    #[inline]
    pub fn meet(&self, a: u32, b: u32, tally: &mut Tally) {
        if self.counts(a, b) {
            collide(self.solid(a), self.solid(b), tally);
        }
    }
}
