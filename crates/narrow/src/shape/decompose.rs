//! Convex decomposition of a simple polygon: ear clipping, then Hertel-Mehlhorn to remove the inessential diagonals.
//!
//! A diagonal is called a cut here. Each orientation test is exact and each cut joins two of the polygon's own
//! corners, so the parts tile it exactly.

use alloc::vec;
use alloc::vec::Vec;

use glam::Vec2;

use super::mesh::Mesh;
use super::outline::turn;
use crate::convex::Part;
use crate::math::Transform;

/// A directed edge in the ring of one part. The first ones are the outline's; the two sides of each cut follow.
#[derive(Clone, Copy)]
struct HalfEdge {
    from: Vec2,
    before: usize,
    after: usize,
}

/// Returns the parts of a counter-clockwise outline that has no collinear corner.
pub fn decompose(corners: &[Vec2]) -> Mesh {
    let count = corners.len();
    let mut sides: Vec<HalfEdge> = (0..count)
        .map(|i| HalfEdge { from: corners[i], before: (i + count - 1) % count, after: (i + 1) % count })
        .collect();
    let reflex_vertices: Vec<Vec2> = sides
        .iter()
        .filter(|side| turn(corners[side.before], side.from, corners[side.after]).is_lt())
        .map(|side| side.from)
        .collect();
    let mut is_spent = vec![false; count];
    if !reflex_vertices.is_empty() {
        clip_ears(&mut sides, &reflex_vertices);
        is_spent.resize(sides.len(), false);
        // The longest cuts were made last. Removing them first leaves compact parts.
        for cut in (count..sides.len()).step_by(2).rev() {
            if remove_cut(&mut sides, cut, cut + 1) {
                is_spent[cut..cut + 2].fill(true);
            }
        }
    }

    let (mut mesh, mut ring, mut cuts) = (Mesh::new(), Vec::new(), Vec::new());
    for mut side in 0..sides.len() {
        while !is_spent[side] {
            is_spent[side] = true;
            ring.push(sides[side].from);
            cuts.push(side >= count);
            side = sides[side].after;
        }
        if !ring.is_empty() {
            let mut part = Part::shared(&ring, 0.0, Transform::IDENTITY);
            part.cuts = &cuts;
            mesh.push(&part, 0);
        }
        ring.clear();
        cuts.clear();
    }
    mesh.finished()
}

/// Cuts off triangles, by the shortest cut first, until one is left.
fn clip_ears(sides: &mut Vec<HalfEdge>, reflex_vertices: &[Vec2]) {
    let count = sides.len();
    let mut ears: Vec<Option<f64>> = (0..count).map(|side| ear(sides, side, reflex_vertices)).collect();
    for _ in 3..count {
        let candidates = ears.iter().enumerate().filter_map(|(side, length)| Some((side, (*length)?)));
        // Every simple polygon has an ear.
        let Some((leaving, _)) = candidates.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let HalfEdge { before: arriving, after, .. } = sides[leaving];
        let (before, inner, outer) = (sides[arriving].before, sides.len(), sides.len() + 1);
        sides.push(HalfEdge { from: sides[after].from, before: leaving, after: arriving });
        sides.push(HalfEdge { from: sides[arriving].from, before, after });
        (sides[leaving].after, sides[arriving].before) = (inner, inner);
        (sides[before].after, sides[after].before) = (outer, outer);
        (ears[arriving], ears[leaving], ears[after]) = (None, None, ear(sides, after, reflex_vertices));
        ears.extend([None, ear(sides, outer, reflex_vertices)]);
    }
}

/// Returns the squared length of the cut that takes off the corner where `side` starts, if that corner is an ear.
fn ear(sides: &[HalfEdge], side: usize, reflex_vertices: &[Vec2]) -> Option<f64> {
    let [a, b, c] = [sides[side].before, side, sides[side].after].map(|side| sides[side].from);
    let (min, max) = (a.min(b).min(c), a.max(b).max(c));
    let blocks = |&reflex: &Vec2| {
        (min.cmple(reflex) & reflex.cmple(max)).all()
            && ![a, b, c].contains(&reflex)
            && [(c, a), (a, b), (b, c)].iter().all(|&(from, to)| turn(from, to, reflex).is_ge())
    };
    (turn(a, b, c).is_gt() && !reflex_vertices.iter().any(blocks))
        .then(|| (c.as_dvec2() - a.as_dvec2()).length_squared())
}

/// Joins the parts on the two sides of a cut, if the result is strictly convex. Returns whether it did.
fn remove_cut(sides: &mut [HalfEdge], one: usize, other: usize) -> bool {
    let joints = [(sides[one].before, sides[other].after), (sides[other].before, sides[one].after)];
    let is_convex = joints.iter().all(|&(arriving, leaving)| {
        turn(sides[arriving].from, sides[leaving].from, sides[sides[leaving].after].from).is_gt()
    });
    if is_convex {
        for (arriving, leaving) in joints {
            (sides[arriving].after, sides[leaving].before) = (leaving, arriving);
        }
    }
    is_convex
}
