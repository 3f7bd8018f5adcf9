//! Compares a frame's pages, events and labels with each other.

use super::Frame;
use super::page::order_of;
use crate::base::{NO_VERSION, PAGE_BITS};

impl Frame {
    pub(crate) fn validate(&self) {
        for (number, page) in self.0.pages.iter().enumerate() {
            let slots = page.contacts.slots();
            for list in [slots, page.events.ended()] {
                assert!(list.iter().all(|&[a, b]| a < b && (a >> PAGE_BITS) as usize == number), "page {number}");
                assert!(list.is_sorted_by(|&a, &b| order_of(a) < order_of(b)), "page {number}");
            }
            let began = page.events.began();
            assert!(began.is_sorted_by(|a, b| a < b) && began.iter().all(|&at| (at as usize) < slots.len()));
            for (list, labels) in [(slots, self.0.labels()), (page.events.ended(), self.0.labels_before())] {
                assert!(list.as_flattened().iter().all(|&slot| labels.label(slot).version != NO_VERSION));
            }
        }
        assert!(self.0.hits.is_sorted_by(|a, b| a.order() < b.order()));
    }
}
