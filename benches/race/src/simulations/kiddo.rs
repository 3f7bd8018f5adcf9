//! Neighbors from kiddo's k-d tree, which is built afresh for each frame.

use super::neighbors::{Neighborhood, read};
use crate::contacts::ours::VALID;
use crate::engine::{Entry, Started, Tally};
use kiddo::leaf_strategies::VecOfArenas;
use kiddo::{Eytzinger, KdTree, SquaredEuclidean};

/// `ImmutableKdTree`, with a choice of how many points go in a leaf.
type Tree<const LEAF: usize> = KdTree<f32, u32, Eytzinger, VecOfArenas<f32, u32, 2, LEAF>, 2, LEAF>;

pub fn entries() -> [Entry<Neighborhood>; 4] {
    [each_point::<32>, each_point::<64>, join::<32>, join::<64>].map(|start| Entry::new("kiddo", start))
}

/// Returns the square of the farthest that two neighbors' centers can be.
fn reach_squared(course: &Neighborhood) -> f32 {
    (course.distance + 2.0 * course.radii.iter().copied().fold(0.0, f32::max)).powi(2)
}

/// Reads a pair that the tree found, if their surfaces are near enough. Points need no radii looked up.
#[inline]
fn meet(course: &Neighborhood, indices: [u32; 2], squared: f32, has_radii: bool, tally: &mut Tally) {
    let [a, b] = indices.map(|index| index as usize);
    let distance = squared.sqrt() - if has_radii { course.radii[a] + course.radii[b] } else { 0.0 };
    if distance < course.distance {
        let [from, to] = [a, b].map(|index| course.scene.positions()[index]);
        read([a, b], [to[0] - from[0], to[1] - from[1]], distance, tally);
    }
}

/// Asks about each point in the tree's own order, which keeps its path in the cache, and collects nothing.
fn each_point<const LEAF: usize>(course: &Neighborhood) -> Started<Neighborhood> {
    let reach = reach_squared(course);
    let has_radii = course.radii.iter().any(|&radius| radius > 0.0);
    let mut pairs = Pairs::default();
    Some(Box::new(move |course: &Neighborhood| {
        let tree = Tree::<LEAF>::new_from_slice(course.scene.positions()).expect(VALID);
        let mut scratch = tree.create_scratch::<SquaredEuclidean<f32>>();
        let mut tally = Tally::default();
        for (a, point) in tree.iter() {
            let query = tree.query(&point).within::<SquaredEuclidean<f32>>(reach).unsorted();
            query.with_scratch(&mut scratch).visit(|found| pairs.offer([a, found.item], found.distance));
            pairs.drain().for_each(|(indices, squared)| meet(course, indices, squared, has_radii, &mut tally));
        }
        tally
    }))
}

/// Descends two trees at once. kiddo neither joins a tree with itself nor clones one, so two are built.
fn join<const LEAF: usize>(course: &Neighborhood) -> Started<Neighborhood> {
    let reach = reach_squared(course);
    let has_radii = course.radii.iter().any(|&radius| radius > 0.0);
    let mut pairs = Pairs::default();
    Some(Box::new(move |course: &Neighborhood| {
        let tree = Tree::<LEAF>::new_from_slice(course.scene.positions()).expect(VALID);
        let copy = Tree::<LEAF>::new_from_slice(course.scene.positions()).expect(VALID);
        let found = tree.query_tree(&copy).within::<SquaredEuclidean<f32>>(reach).execute();
        let mut tally = Tally::default();
        for some in found.chunks(256) {
            some.iter().for_each(|pair| pairs.offer([pair.left_item, pair.right_item], pair.distance));
            pairs.drain().for_each(|(indices, squared)| meet(course, indices, squared, has_radii, &mut tally));
        }
        tally
    }))
}

/// The tree finds each pair from both ends. This keeps one of the two, with no branch to mispredict.
#[derive(Default)]
struct Pairs {
    list: Vec<([u32; 2], f32)>,
    len: usize,
}

impl Pairs {
    #[inline]
    fn offer(&mut self, indices @ [a, b]: [u32; 2], squared: f32) {
        match self.list.get_mut(self.len) {
            Some(place) => *place = (indices, squared),
            None => self.list.push((indices, squared)),
        }
        self.len += usize::from(a < b);
    }

    fn drain(&mut self) -> impl Iterator<Item = ([u32; 2], f32)> {
        self.list[..std::mem::take(&mut self.len)].iter().copied()
    }
}
