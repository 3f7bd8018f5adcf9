//! Compares a tree's boxes, summaries and links with the bodies and with each other.

use glam::Vec4;

use super::edit::box_of;
use super::{DynamicTree, LEAF, NO_NODE};
use crate::base::{Filter, Proxies, Slot};

impl DynamicTree {
    /// `belongs` tells which slots it must hold.
    pub fn validate(&self, proxies: Proxies<'_>, belongs: impl Fn(Slot) -> bool) {
        let slots = 0..proxies.slot_count() as Slot;
        assert!(slots.clone().all(|slot| self.contains(slot) == belongs(slot)));
        assert_eq!(slots.filter(|&slot| belongs(slot)).count(), self.len);
        if self.len > 0 {
            assert_eq!(self.validate_node(self.tree.root, NO_NODE, proxies), self.len);
        }
    }

    /// Returns how many leaves lie below.
    fn validate_node(&self, at: u32, parent: u32, proxies: Proxies<'_>) -> usize {
        let node = &self.tree.nodes[at as usize];
        assert!(node.parent == parent && node.len > 0, "node {at}");
        let mut leaves = 0;
        for (lane, &child) in node.children().iter().enumerate() {
            let (bounds, summary): (Vec4, _) = if child >= LEAF {
                let slot = child - LEAF;
                let filter = proxies.filter(slot);
                assert_eq!(self.parents[slot as usize], at);
                let covers = |all: &Filter| filter.member & !all.member == 0 && filter.mask & !all.mask == 0;
                assert!(self.tree.layers.sieve(&covers)(node.summary()), "node {at} hides slot {slot}");
                leaves += 1;
                (
                    box_of(proxies, slot),
                    super::Summary { values: 0, member: filter.member, group: filter.group, fixed: filter.fixed },
                )
            } else {
                leaves += self.validate_node(child, at, proxies);
                (self.tree.nodes[child as usize].bounds(), self.tree.nodes[child as usize].summary())
            };
            assert_eq!(node.lane_box(lane), bounds, "node {at}, lane {lane}");
            assert!(node.summary().union(summary) == node.summary(), "node {at}, lane {lane}");
        }
        leaves
    }
}
