//! Who is attached to whom: a forest, stored as a first child and a doubly linked list of siblings.
//!
//! A walk follows the links, so it needs no stack however deep the tree. No result depends on the order of siblings.

use std::iter::successors;

use glam::Vec2;

use crate::base::buffer::clone_in_place;
use crate::base::error::{check_number, check_vector};
use crate::base::{Error, Slot, SparseMap};

/// A child's pose in its parent's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct LocalPose {
    pub position: Vec2,
    pub angle: f32,
}

impl LocalPose {
    pub fn new(position: Vec2, angle: f32) -> Result<Self, Error> {
        let position = check_vector("local position", position)?;
        Ok(Self { position, angle: check_number("local angle", angle, angle.is_finite(), "finite")? })
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Slot>,
    first_child: Option<Slot>,
    previous: Option<Slot>,
    next: Option<Slot>,
    local: LocalPose,
}

/// Only the bodies that have a parent or a child have a node.
#[derive(Default)]
pub(crate) struct Forest {
    nodes: SparseMap<Node>,
}
clone_in_place!(Forest { nodes });

impl Forest {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.nodes.get(slot).is_some()
    }

    #[inline]
    pub fn parent(&self, slot: Slot) -> Option<Slot> {
        self.nodes.get(slot)?.parent
    }

    /// Returns a child's parent, and its pose there.
    #[inline]
    pub fn attachment(&self, slot: Slot) -> Option<(Slot, LocalPose)> {
        self.nodes.get(slot).and_then(|node| Some((node.parent?, node.local)))
    }

    #[inline]
    pub fn first_child(&self, slot: Slot) -> Option<Slot> {
        self.nodes.get(slot)?.first_child
    }

    pub fn children(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        successors(self.first_child(slot), |&child| self.nodes.get(child)?.next)
    }

    /// Returns the body after `slot` in a preorder walk of the tree under `top`.
    #[inline]
    pub fn next_under(&self, top: Slot, mut slot: Slot) -> Option<Slot> {
        if let Some(child) = self.first_child(slot) {
            return Some(child);
        }
        while slot != top {
            let node = self.nodes.get(slot)?;
            if node.next.is_some() {
                return node.next;
            }
            slot = node.parent?;
        }
        None
    }

    /// Yields a body and then its descendants, each after its parent.
    pub fn subtree(&self, top: Slot) -> impl Iterator<Item = Slot> {
        successors(Some(top), move |&slot| self.next_under(top, slot))
    }

    /// Yields the parents that have no parent, in no order.
    #[cfg(any(feature = "serde", feature = "_instrument"))]
    pub fn roots(&self) -> impl Iterator<Item = Slot> {
        self.nodes.iter().filter(|(_, node)| node.parent.is_none()).map(|(slot, _)| slot)
    }

    /// The body must have a parent.
    pub(super) fn local_mut(&mut self, child: Slot) -> &mut LocalPose {
        &mut self.nodes.entry(child).local
    }

    /// The child must have no parent.
    pub(super) fn link(&mut self, child: Slot, parent: Slot) {
        let next = self.nodes.entry(parent).first_child.replace(child);
        if let Some(next) = next {
            self.nodes.entry(next).previous = Some(child);
        }
        let node = self.nodes.entry(child);
        *node = Node { parent: Some(parent), next, ..*node };
    }

    pub(super) fn unlink(&mut self, child: Slot) {
        let Some(&Node { parent: Some(parent), first_child, previous, next, .. }) = self.nodes.get(child) else {
            return;
        };
        match previous {
            Some(previous) => self.nodes.entry(previous).next = next,
            None => self.nodes.entry(parent).first_child = next,
        }
        if let Some(next) = next {
            self.nodes.entry(next).previous = previous;
        }
        *self.nodes.entry(child) = Node { first_child, ..Node::default() };
        for slot in [child, parent] {
            if self.parent(slot).is_none() && self.first_child(slot).is_none() {
                self.nodes.remove(slot);
            }
        }
    }

    #[cfg(feature = "_instrument")]
    pub(super) fn validate(&self) {
        for (slot, node) in self.nodes.iter() {
            assert!(node.parent.is_some() || node.first_child.is_some(), "slot {slot} needs no node");
            let mut previous = None;
            for child in self.children(slot) {
                let links = self.nodes.get(child).map(|node| [node.parent, node.previous]);
                assert_eq!(links, Some([Some(slot), previous.replace(child)]), "slot {child}");
            }
        }
        assert_eq!(self.roots().flat_map(|root| self.subtree(root)).count(), self.nodes.iter().count());
    }
}
