//! Cuts a simple polygon into convex pieces: ears are clipped, then every cut that is not needed is healed.
//!
//! Each verdict is exact and each cut joins two of the polygon's own corners, so the pieces tile it exactly.

use alloc::vec;
use alloc::vec::Vec;

use glam::Vec2;

use super::mesh::Mesh;
use super::outline::turn;
use crate::convex::Part;
use crate::math::Transform;

/// A directed edge in the ring of one piece. The first ones are the outline's; the two sides of each cut follow.
#[derive(Clone, Copy)]
struct Side {
    from: Vec2,
    before: usize,
    after: usize,
}

/// Returns the pieces of a counter-clockwise outline that has no collinear corner.
pub fn split(corners: &[Vec2]) -> Mesh {
    let count = corners.len();
    let mut sides: Vec<Side> = (0..count)
        .map(|i| Side { from: corners[i], before: (i + count - 1) % count, after: (i + 1) % count })
        .collect();
    let dents: Vec<Vec2> = sides
        .iter()
        .filter(|side| turn(corners[side.before], side.from, corners[side.after]).is_lt())
        .map(|side| side.from)
        .collect();
    let mut is_spent = vec![false; count];
    if !dents.is_empty() {
        clip_ears(&mut sides, &dents);
        is_spent.resize(sides.len(), false);
        // The longest cuts were made last. Healing them first leaves compact pieces.
        for cut in (count..sides.len()).step_by(2).rev() {
            if heal(&mut sides, cut, cut + 1) {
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
fn clip_ears(sides: &mut Vec<Side>, dents: &[Vec2]) {
    let count = sides.len();
    // For each side of the uncut ring, the squared length of the cut that takes off the corner where it starts.
    let mut ears: Vec<Option<f64>> = (0..count).map(|side| ear(sides, side, dents)).collect();
    for _ in 3..count {
        let candidates = ears.iter().enumerate().filter_map(|(side, length)| Some((side, (*length)?)));
        // Every simple polygon has an ear.
        let Some((leaving, _)) = candidates.min_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let Side { before: arriving, after, .. } = sides[leaving];
        let (before, inner, outer) = (sides[arriving].before, sides.len(), sides.len() + 1);
        sides.push(Side { from: sides[after].from, before: leaving, after: arriving });
        sides.push(Side { from: sides[arriving].from, before, after });
        (sides[leaving].after, sides[arriving].before) = (inner, inner);
        (sides[before].after, sides[after].before) = (outer, outer);
        (ears[arriving], ears[leaving], ears[after]) = (None, None, ear(sides, after, dents));
        ears.extend([None, ear(sides, outer, dents)]);
    }
}

fn ear(sides: &[Side], side: usize, dents: &[Vec2]) -> Option<f64> {
    let [a, b, c] = [sides[side].before, side, sides[side].after].map(|side| sides[side].from);
    let (min, max) = (a.min(b).min(c), a.max(b).max(c));
    let blocks = |&dent: &Vec2| {
        (min.cmple(dent) & dent.cmple(max)).all()
            && ![a, b, c].contains(&dent)
            && [(c, a), (a, b), (b, c)].iter().all(|&(from, to)| turn(from, to, dent).is_ge())
    };
    (turn(a, b, c).is_gt() && !dents.iter().any(blocks)).then(|| (c.as_dvec2() - a.as_dvec2()).length_squared())
}

/// Joins the pieces on the two sides of a cut, if the result is strictly convex.
fn heal(sides: &mut [Side], one: usize, other: usize) -> bool {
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
