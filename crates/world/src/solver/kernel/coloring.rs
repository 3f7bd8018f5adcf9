//! Greedy graph coloring: puts constraints in batches, so that no two in a batch share a dynamic body.

use crate::base::buffer::refill;
use crate::solver::constraint::{Constraint, GROUND};

/// The colors that a body's mask has room for. Past them, each constraint of the body opens a new one.
const MASKED: u32 = u32::BITS;

#[derive(Default)]
pub(super) struct Coloring {
    /// By body: the colors that it has, and how many past the mask's are closed to it.
    taken: Vec<(u32, u32)>,
    /// By color: how many constraints it has, and then its next place.
    places: Vec<u32>,
}

impl Coloring {
    /// Gives each constraint a place, `batch * lanes + lane`, and returns the number of batches.
    ///
    /// The constraints against the ground come last, in the list and in the batches.
    pub fn place(&mut self, bodies: usize, constraints: &[Constraint], lanes: u32, places: &mut Vec<u32>) -> usize {
        places.clear();
        if lanes == 1 {
            places.extend(0..constraints.len() as u32);
            return constraints.len();
        }
        let (dynamic, grounded) = constraints.split_at(constraints.partition_point(|each| !each.is_grounded()));
        let mut end = 0;
        for group in [dynamic, grounded] {
            let first = places.len();
            self.color(bodies, group, places);
            for place in &mut self.places {
                end += std::mem::replace(place, end).next_multiple_of(lanes);
            }
            for place in &mut places[first..] {
                let next = &mut self.places[*place as usize];
                *place = *next;
                *next += 1;
            }
        }
        (end / lanes) as usize
    }

    fn color(&mut self, bodies: usize, constraints: &[Constraint], colors: &mut Vec<u32>) {
        refill(&mut self.taken, bodies, (0, 0));
        refill(&mut self.places, MASKED as usize, 0);
        for constraint in constraints {
            let [a, b] = constraint.bodies.map(|body| body as usize);
            let mut color = (self.taken[a].0 | self.taken[b].0).trailing_ones();
            if color < MASKED {
                self.taken[a].0 |= 1 << color;
                self.taken[b].0 |= 1 << color;
            } else {
                let extra = self.taken[a].1.max(self.taken[b].1);
                self.taken[a].1 = extra + 1;
                self.taken[b].1 = extra + 1;
                color += extra;
                if color as usize == self.places.len() {
                    self.places.push(0);
                }
            }
            self.taken[GROUND as usize] = (0, 0);
            self.places[color as usize] += 1;
            colors.push(color);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_batch_holds_a_body_twice_even_around_a_hub() {
        let chain = (1..200).map(|body| [body, body + 1]);
        let hubs = (3..200).flat_map(|body| [[1, body], [body, 2]]);
        let ground = (1..200).flat_map(|body| [[GROUND, body], [body, GROUND]]);
        let constraints: Vec<_> =
            chain.chain(hubs).chain(ground).map(|bodies| Constraint { bodies, ..Constraint::default() }).collect();
        let mut places = Vec::new();
        let batches = Coloring::default().place(201, &constraints, 8, &mut places);

        assert_eq!(places.iter().collect::<BTreeSet<_>>().len(), constraints.len());
        let mut seen = BTreeSet::new();
        for (constraint, place) in constraints.iter().zip(places) {
            assert!((place as usize) < 8 * batches);
            assert!(constraint.bodies.iter().all(|&body| body == GROUND || seen.insert((place / 8, body))));
        }
    }
}
