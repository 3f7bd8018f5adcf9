//! Greedy graph coloring: puts constraints in batches, so that no two in a batch share a dynamic body.

use crate::base::buffer::refill;
use crate::solver::body::GROUND;

/// The colors that a body's mask has room for. Past them, each constraint of the body opens a new one.
const MASKED: u32 = u32::BITS;
/// Marks a lane that holds no constraint.
pub(in crate::solver) const EMPTY: u32 = u32::MAX;

/// A constraint, as an edge of the graph of bodies.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct Edge {
    pub bodies: [u32; 2],
    /// Those with two points are kept together, so that the other batches can skip the second.
    pub is_double: bool,
}

#[derive(Default)]
pub(in crate::solver) struct Coloring {
    /// By body: the colors that it has, and how many past the mask's are closed to it.
    taken: Vec<(u32, u32)>,
    /// By edge.
    colors: Vec<u32>,
    /// By color: how many single and double edges it has, and then the next place for each.
    places: Vec<[u32; 2]>,
}

impl Coloring {
    /// Appends whole batches to `order`, which holds in each lane `first` plus the number of an edge, or [`EMPTY`].
    pub fn place(&mut self, bodies: usize, edges: &[Edge], first: u32, lanes: usize, order: &mut Vec<u32>) {
        if lanes == 1 || edges.is_empty() {
            return order.extend(first..first + edges.len() as u32);
        }
        self.color(bodies, edges);
        let mut end = order.len() as u32;
        for place in &mut self.places {
            let [singles, doubles] = *place;
            *place = [end, end + singles];
            end += (singles + doubles).next_multiple_of(lanes as u32);
        }
        order.resize(end as usize, EMPTY);
        for (number, (edge, &color)) in (first..).zip(edges.iter().zip(&self.colors)) {
            let next = &mut self.places[color as usize][usize::from(edge.is_double)];
            order[*next as usize] = number;
            *next += 1;
        }
    }

    fn color(&mut self, bodies: usize, edges: &[Edge]) {
        refill(&mut self.taken, bodies, (0, 0));
        refill(&mut self.places, MASKED as usize, [0; 2]);
        refill(&mut self.colors, edges.len(), 0);
        let taken = &mut self.taken[..];
        for (edge, chosen) in edges.iter().zip(&mut self.colors) {
            let [a, b] = [edge.bodies[0] as usize, edge.bodies[1] as usize];
            let mut color = (taken[a].0 | taken[b].0).trailing_ones();
            if color < MASKED {
                taken[a].0 |= 1 << color;
                taken[b].0 |= 1 << color;
            } else {
                let extra = taken[a].1.max(taken[b].1);
                taken[a].1 = extra + 1;
                taken[b].1 = extra + 1;
                color += extra;
                if color as usize == self.places.len() {
                    self.places.push([0; 2]);
                }
            }
            taken[GROUND as usize] = (0, 0);
            self.places[color as usize][usize::from(edge.is_double)] += 1;
            *chosen = color;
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
        let edge = |bodies: [u32; 2]| Edge { bodies, is_double: bodies[0].is_multiple_of(3) };
        let edges: Vec<_> = chain.chain(hubs).chain(ground).map(edge).collect();
        let mut order = Vec::new();
        Coloring::default().place(201, &edges, 0, 8, &mut order);

        let mut placed: Vec<_> = order.iter().copied().filter(|&number| number != EMPTY).collect();
        placed.sort_unstable();
        assert!(placed.into_iter().eq(0..edges.len() as u32) && order.len().is_multiple_of(8));
        for batch in order.chunks(8) {
            let mut seen = BTreeSet::new();
            let bodies = batch.iter().filter_map(|&number| edges.get(number as usize)).flat_map(|edge| edge.bodies);
            assert!(bodies.filter(|&body| body != GROUND).all(|body| seen.insert(body)));
        }
    }
}
