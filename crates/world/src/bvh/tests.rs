use super::{Beam, DynamicTree};
use crate::base::{Filter, Proxies, Slot, aabb};

/// Points along the x axis.
#[derive(Default)]
struct Row {
    records: Vec<[u32; 4]>,
    filters: Vec<Filter>,
    tree: DynamicTree,
}

impl Row {
    /// The first batch is built into a tree, and later ones are inserted into it.
    fn add(&mut self, points: impl Iterator<Item = (f32, (u64, u64))>) {
        let first = self.records.len() as Slot;
        for (x, (member, mask)) in points {
            self.records.push([x.to_bits(), 0, 0, 0]);
            self.filters.push(Filter { member, mask, ..Filter::DEFAULT });
        }
        let local_bounds = &vec![[0.0; 4]; self.records.len()];
        let proxies = Proxies::new(&self.records, local_bounds, &self.filters);
        let slots = first..self.records.len() as Slot;
        if first == 0 {
            self.tree.rebuild(slots, proxies)
        } else {
            slots.for_each(|slot| self.tree.insert(slot, proxies))
        }
    }

    /// Counts the bodies that each kind of search visits for a bullet along the x axis.
    fn visits(&self, member: u64, mask: u64) -> [usize; 2] {
        let beam = Beam::by(aabb::padded([0.0; 4]), [1e6, 0.0]);
        let wanted = |other: &Filter| Filter { member, mask, ..Filter::DEFAULT }.meets(other);
        let mut counts = [0; 2];
        self.tree.tree.each(&beam, &wanted, &mut |slots| counts[0] += slots.len());
        self.tree.tree.nearest_first(&beam, &wanted, &mut { f32::INFINITY }, &mut |_, _| counts[1] += 1);
        counts
    }
}

#[test]
fn a_search_visits_nothing_among_64_layer_values_that_each_exclude_it() {
    // Half fail by their member and half by their mask, so a union of the two kinds would pass.
    let layers = |at: usize| [(2, 8 << (at % 64 / 2)), (4 << (at % 64 / 2), 1)][at % 2];
    for spacing in [0.0, 1e-3, 3.0] {
        let mut row = Row::default();
        for batch in [0..4000, 4000..4200] {
            row.add(batch.map(|at| (5.0 + at as f32 * spacing, layers(at))));
            assert_eq!(row.visits(1, 2), [0; 2], "{spacing}");
            assert_eq!(row.visits(u64::MAX, u64::MAX), [row.tree.len(); 2]);
        }
    }
}

#[test]
fn a_search_finds_bodies_of_any_number_of_layer_values() {
    let mut row = Row::default();
    for at in 0..1000 {
        let (member, mask) = (1 << (at % 50), 1 << (at / 50));
        row.add([(1.0 + at as f32, (member, mask))].into_iter());
        assert!(row.visits(mask, member).iter().all(|&count| count > 0), "{at}");
    }
    for at in 0..1000 {
        assert!(row.visits(1 << (at / 50), 1 << (at % 50)).iter().all(|&count| count > 0), "{at}");
    }
}
