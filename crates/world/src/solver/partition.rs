//! Splits the rows into islands, so that each gets only the work that it needs.

use super::constraint::{Constraint, GROUND, SolverBody};
use super::island::Island;
use crate::base::buffer::first;
use crate::base::counting_sort;

#[derive(Default)]
pub(super) struct Partition {
    /// A forest in which each node's parent is no later than itself. In the end, each node's island.
    parents: Vec<u32>,
    /// For each island, where its rows between two dynamic bodies end, and then its rows against the ground.
    ends: Vec<u32>,
    order: Vec<u32>,
    /// Each node's place in its own island.
    places: Vec<u32>,
    nodes: Vec<SolverBody>,
    rows: Vec<Constraint>,
}

impl Partition {
    /// Visits a copy of each island. Its rows keep their order, except that those against the ground come last.
    pub fn each_island(&mut self, nodes: &[SolverBody], rows: &[Constraint], mut visit: impl FnMut(Island<'_>)) {
        let count = self.label(nodes.len(), rows);
        self.sort(count, rows);
        let places = first(&mut self.places, nodes.len());
        places.fill(GROUND);
        let (own_nodes, own_rows) = (first(&mut self.nodes, nodes.len()), first(&mut self.rows, rows.len()));
        let mut start = 0;
        for end in self.ends[..2 * count + 1].iter().skip(2).step_by(2).map(|&end| end as usize) {
            let mut node_count = 1;
            own_nodes[GROUND as usize] = SolverBody::default();
            for (own, &at) in own_rows.iter_mut().zip(&self.order[start..end]) {
                *own = rows[at as usize];
                for node in own.nodes.iter_mut().filter(|node| **node != GROUND) {
                    let place = &mut places[*node as usize];
                    if *place == GROUND {
                        (own_nodes[node_count], *place) = (nodes[*node as usize], node_count as u32);
                        node_count += 1;
                    }
                    *node = *place;
                }
            }
            visit(Island { nodes: &mut own_nodes[..node_count], rows: &mut own_rows[..end - start] });
            start = end;
        }
    }

    /// Numbers the islands, and returns how many there are.
    fn label(&mut self, node_count: usize, rows: &[Constraint]) -> usize {
        let parents = first(&mut self.parents, node_count);
        parents.iter_mut().zip(0..).for_each(|(parent, node)| *parent = node);
        for row in rows.iter().filter(|row| !row.is_grounded()) {
            let [a, b] = row.nodes.map(|node| root(parents, node));
            parents[a.max(b) as usize] = a.min(b);
        }
        let mut count = 0;
        for node in 1..node_count {
            let parent = parents[node] as usize;
            parents[node] = if parent == node { count } else { parents[parent] };
            count += u32::from(parent == node);
        }
        count as usize
    }

    fn sort(&mut self, count: usize, rows: &[Constraint]) {
        let key = |&at: &u32| {
            let row = &rows[at as usize];
            2 * self.parents[row.nodes[0] as usize] as usize + usize::from(row.is_grounded())
        };
        let order = first(&mut self.order, rows.len());
        counting_sort(std::iter::once(0..rows.len() as u32), key, first(&mut self.ends, 2 * count + 1), order);
    }
}

fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}
