//! Checks a polygon's outline and puts it in one form: counter-clockwise, with no repeated or collinear corner.

use alloc::vec::Vec;
use core::cmp::Ordering;

use glam::Vec2;

use crate::Error;

/// Returns exactly which way `a`, `b`, `c` turn: `Greater` for left, `Equal` for straight on or back.
pub fn turn(a: Vec2, b: Vec2, c: Vec2) -> Ordering {
    let [a, b, c] = [a, b, c].map(|point| robust::Coord { x: point.x, y: point.y });
    robust::orient2d(a, b, c).partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// Orders by x and then by y, which on any one line is the order along it.
pub fn reading_order(a: Vec2, b: Vec2) -> Ordering {
    (a.x, a.y).partial_cmp(&(b.x, b.y)).unwrap_or(Ordering::Equal)
}

/// Returns the corners that matter. If all lie on one line, they are its two ends, or one point.
pub fn simplify(points: &[Vec2]) -> Result<Vec<Vec2>, Error> {
    // Each corner keeps its number, to name the edge that leaves it.
    let ring: Vec<(usize, Vec2)> =
        points.iter().copied().enumerate().filter(|&(i, point)| point != points[(i + 1) % points.len()]).collect();
    let corner = |i: usize| ring[i % ring.len()].1;
    let turns: Vec<Ordering> =
        (0..ring.len()).map(|i| turn(corner(i + ring.len() - 1), corner(i), corner(i + 1))).collect();
    let first = points.iter().copied().min_by(|&a, &b| reading_order(a, b));
    if turns.iter().all(|turn| turn.is_eq()) {
        let last = points.iter().copied().max_by(|&a, &b| reading_order(a, b));
        return Ok(first.into_iter().chain(last.filter(|_| last != first)).collect());
    }

    let advances = |i: usize| reading_order(corner(i), corner(i + 1)).is_lt();
    let reverses_at = |i: usize| advances(i + ring.len() - 1) != advances(i);
    let crossing = |a: usize, b: usize| Error::SelfCrossing { edge: ring[a].0, other_edge: ring[b].0 };
    if let Some(spike) = (0..ring.len()).find(|&i| turns[i].is_eq() && reverses_at(i)) {
        return Err(crossing((spike + ring.len() - 1) % ring.len(), spike));
    }
    let turns_one_way = !(turns.contains(&Ordering::Less) && turns.contains(&Ordering::Greater));
    let is_convex = turns_one_way && (0..ring.len()).filter(|&i| reverses_at(i)).count() == 2;
    if !is_convex {
        for a in 0..ring.len() {
            let (edge, not_adjacent) = ([corner(a), corner(a + 1)], a + 2..ring.len() - usize::from(a == 0));
            if let Some(b) = not_adjacent.into_iter().find(|&b| edges_meet(edge, [ring[b].1, corner(b + 1)])) {
                return Err(crossing(a, b));
            }
        }
    }

    let mut corners: Vec<Vec2> = (0..ring.len()).filter(|&i| turns[i].is_ne()).map(corner).collect();
    // The first corner in reading order is convex, so it turns the way the outline winds.
    if (0..ring.len()).any(|i| Some(corner(i)) == first && turns[i].is_lt()) {
        corners.reverse();
    }
    Ok(corners)
}

/// Returns whether two edges share a point, ends included.
fn edges_meet([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let boxes_meet = a.min(b).cmple(c.max(d)).all() && c.min(d).cmple(a.max(b)).all();
    let straddles = |one: Ordering, other: Ordering| one != other || one.is_eq();
    boxes_meet && straddles(turn(a, b, c), turn(a, b, d)) && straddles(turn(c, d, a), turn(c, d, b))
}
