//! A frame's lists, each copied out only when JavaScript asks for it.

use jostle::BodyId;
use wasm_bindgen::prelude::*;

use crate::column::{Column, Found, Item};
use crate::id::Id;
use crate::wire::{List, Mask, read, words};

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum PairList {
    Contacts,
    Began,
    Ended,
    Hits,
    Impulses,
}

#[wasm_bindgen]
pub struct Frame(pub(crate) jostle::Frame);

#[wasm_bindgen]
impl Frame {
    pub fn column(&self, list: PairList, column: Column, out: &JsValue) -> JsValue {
        let values = match list {
            PairList::Contacts => Item::column(self.0.contacts(), column),
            PairList::Began => Item::column(self.0.began(), column),
            PairList::Ended => Item::column(self.0.ended(), column),
            PairList::Hits => Item::column(self.0.hits(), column),
            PairList::Impulses => Item::column(self.0.impulses(), column),
        };
        values.copy(out)
    }

    pub fn between(&self, list: PairList, layers: &[f64]) -> Found {
        let [Mask(a), Mask(b)] = read(layers);
        match list {
            PairList::Contacts => Found::new(self.0.contacts().between(a, b)),
            PairList::Began => Found::new(self.0.began().between(a, b)),
            PairList::Ended => Found::new(self.0.ended().between(a, b)),
            PairList::Hits => Found::new(self.0.hits().between(a, b)),
            PairList::Impulses => Found::new(self.0.impulses().between(a, b)),
        }
    }

    /// `layers` is an option of the two masks for `between`.
    pub fn contacts_of(&self, id: f64, layers: &[f64]) -> Found {
        let id = BodyId::candidates(id).find(|&id| self.0.contacts_of(id).next().is_some());
        let contacts = self.0.contacts_of(id.unwrap_or_default());
        match read::<Option<[Mask; 2]>>(layers) {
            Some([Mask(a), Mask(b)]) => Found::new(contacts.between(a, b)),
            None => Found::new(contacts),
        }
    }

    pub fn first_hits(&self) -> Found {
        Found::new(self.0.first_hits())
    }

    pub fn moved(&self) -> Vec<f64> {
        words(List(self.0.moved()))
    }

    pub fn out_of_range(&self) -> Vec<f64> {
        words(List(self.0.out_of_range()))
    }

    pub fn broken(&self) -> Vec<f64> {
        words(List(self.0.broken()))
    }
}
