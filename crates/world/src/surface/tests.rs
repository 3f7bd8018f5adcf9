//! A body that is sunk into level ground, however that is built, must see one plane.

use super::*;
use crate::base::NO_LAPS;
use jostle_narrow::internal::{only_part, smallest_extent};

type Ground = Vec<(Shape, Vec2)>;

fn bodies() -> [(Shape, f32); 3] {
    let capsule = Shape::capsule([0.0, -0.3], [0.0, 0.3], 0.4).unwrap();
    [(Shape::rect([0.8, 0.8]).unwrap(), 0.4), (Shape::circle(0.4).unwrap(), 0.4), (capsule, 0.7)]
}

/// Grounds whose top is the line y = 0, from x = 0 to 8.
fn level_grounds() -> Vec<Ground> {
    let tiles = |size: f32, rows: usize| -> Ground {
        let places = (0..(8.0 / size) as usize * rows).map(|i| ((i / rows) as f32 + 0.5, -((i % rows) as f32) - 0.5));
        places.map(|(x, y)| (Shape::rect([size, size]).unwrap(), Vec2::new(x, y) * size)).collect()
    };
    let top = || (0..=8).map(|x| [x as f32, 0.0]);
    let comb = (0..=16).map(|x| [8.0 - x as f32 * 0.5, -0.2 - (x % 2) as f32]);
    let outline = Shape::polyline([[0.0, 0.0], [1.0, 0.0], [1.0, -1.0], [0.0, -1.0], [0.0, 0.0]]).unwrap();
    let log = Shape::capsule([0.0, -0.2], [1.0, -0.2], 0.2).unwrap();
    let row = |shape: Shape| (0..8).map(|x| (shape.clone(), Vec2::new(x as f32, 0.0))).collect();
    vec![
        tiles(1.0, 1),
        tiles(0.32, 3),
        vec![(Shape::polyline(top()).unwrap(), Vec2::ZERO)],
        vec![(Shape::polygon(top().chain(comb)).unwrap(), Vec2::ZERO)],
        row(outline),
        row(log),
    ]
}

/// Calls `check` with the surface and the body, all turned by `angle` and then moved by `offset`.
fn with(ground: &Ground, shape: &Shape, at: Vec2, (offset, angle): (Vec2, f32), check: impl FnOnce(&Surface, &Part)) {
    let place = |at: Vec2| Pose::new(Pose::new(offset, angle).transform_point(at), angle);
    let origin = place(at).position();
    let mut surface = Surface::new(SurfaceBuffer::default(), origin, skin(smallest_extent(shape), origin));
    for (slot, (shape, at)) in ground.iter().enumerate() {
        surface.add_image((slot as u32, NO_LAPS), shape, place(*at), Role::default(), aabb::EVERYWHERE);
    }
    check(&surface, &surface.local(only_part(shape, place(at)).unwrap()));
}

#[test]
fn a_sunk_body_sees_one_plane() {
    let frames = [(Vec2::ZERO, 0.0), (Vec2::new(-3000.7, 911.3), 0.0), (Vec2::new(13.1, 7.7), 0.6)];
    for (kind, ground) in level_grounds().iter().enumerate() {
        for ((shape, height), frame) in bodies().iter().flat_map(|body| frames.map(|frame| (body, frame))) {
            let (along, up) =
                (Pose::new(Vec2::ZERO, frame.1).rotation(), Pose::new(Vec2::ZERO, frame.1).rotation().perp());
            for (step, depth) in (0..150).flat_map(|step| [0.001, 0.003, 0.05].map(|depth| (step, depth))) {
                let at = Vec2::new(2.0 + step as f32 * 0.0067, height - depth);
                with(ground, shape, at, frame, |surface, body| {
                    let context = format!("ground {kind}, {shape:?} at {at} in {frame:?}");
                    assert!(surface.touches(body, 0.1).any(|touch| (touch.gap + depth).abs() < 5e-4), "{context}");
                    for touch in surface.touches(body, 0.1) {
                        let is_level = touch.normal.distance(up) < 1e-3 && touch.gap > -depth - 5e-4;
                        assert!(is_level || touch.gap > 0.05, "{context}: {touch:?}");
                    }
                    let stop = surface.cast(body, along * 3.0);
                    assert!(stop.is_none(), "{context}: {stop:?}");
                    assert_eq!(surface.cast(body, along - up).map(|stop| stop.0), Some(0.0), "{context}");
                });
            }
        }
    }
}

#[test]
fn a_sunk_body_meets_a_ramp_or_a_wall_by_its_face() {
    for ((shape, height), run) in bodies().iter().flat_map(|body| [5.0, 1.0, 0.1, 0.0].map(|run| (body, run))) {
        let ramp = Shape::polygon([[0.0, 0.0], [6.0, 0.0], [6.0, 1.0], [run, 1.0]]).unwrap();
        let solid = vec![(Shape::rect([4.0, 1.0]).unwrap(), Vec2::new(-2.0, -0.5)), (ramp, Vec2::ZERO)];
        let line = vec![(Shape::polyline([[-4.0, 0.0], [0.0, 0.0], [run, 1.0]]).unwrap(), Vec2::ZERO)];
        for ground in [solid, line] {
            with(&ground, shape, Vec2::new(-2.0, height - 0.003), (Vec2::ZERO, 0.0), |surface, body| {
                let (distance, touch) = surface.cast(body, Vec2::new(4.0, 0.0)).unwrap();
                let face = Vec2::new(-1.0, run).normalize();
                assert!(touch.normal.distance(face) < 1e-5, "{shape:?}, {run}: {touch:?}");
                for touch in surface.touches(&body.moved(Vec2::new(distance + 0.001, 0.0)), 0.01) {
                    assert!(
                        touch.normal.distance(face) < 1e-5 || touch.normal == Vec2::Y,
                        "{shape:?}, {run}: {touch:?}"
                    );
                    assert!(touch.gap > -0.005);
                }
            });
        }
    }
}

#[test]
fn a_sunk_box_slides_over_the_seams_of_a_slope() {
    for grade in [0.3, 0.7, 1.0, 2.0] {
        let column = Shape::polygon([[0.0, 0.0], [0.0, -3.0], [1.0, -3.0], [1.0, grade]]).unwrap();
        let ground = (0..6).map(|x| (column.clone(), Vec2::new(1.0, grade) * x as f32)).collect();
        let (along, [(shape, _), ..]) = (Vec2::new(1.0, grade), bodies());
        for step in 0..40 {
            let corner = along * (2.99 + step as f32 * 0.0005) - along.perp().normalize() * 0.003;
            with(&ground, &shape, corner + Vec2::new(-0.4, 0.4), (Vec2::ZERO, 0.0), |surface, body| {
                for touch in surface.touches(body, 0.01) {
                    assert!(touch.normal.dot(along).abs() < 1e-5, "{grade}, {step}: {touch:?}");
                }
                assert!(surface.cast(body, along * 2.0).or(surface.cast(body, along * -2.0)).is_none());
            });
        }
    }
}

#[test]
fn a_sunk_body_leaves_a_cliff_of_segments() {
    let ground = vec![(Shape::polyline([[-4.0, 0.0], [0.0, 0.0], [0.0, -4.0]]).unwrap(), Vec2::ZERO)];
    for (shape, height) in bodies() {
        with(&ground, &shape, Vec2::new(-2.0, height - 0.003), (Vec2::ZERO, 0.0), |surface, body| {
            assert!(surface.cast(body, Vec2::new(4.0, 0.0)).is_none());
        });
    }
}

#[test]
fn a_point_cannot_leave_through_a_corner() {
    let ground = vec![(Shape::polyline([[-4.0, 0.0], [0.0, 0.0], [0.0, -4.0]]).unwrap(), Vec2::ZERO)];
    for from in [Vec2::new(-1.0, -1.0), Vec2::new(1.0, 1.0), Vec2::new(-2.0, -1.0)] {
        with(&ground, &Shape::point(), from, (Vec2::ZERO, 0.0), |surface, body| {
            assert!(surface.cast(body, from * -2.0).unwrap().1.normal.dot(from) > 0.0);
        });
    }
}

#[test]
fn the_buffer_keeps_its_storage() {
    let (shape, mut surface) = (Shape::point(), Surface::new(SurfaceBuffer::default(), Vec2::ZERO, 1.0));
    surface.add_image((0, NO_LAPS), &shape, Pose::IDENTITY, Role::default(), aabb::EVERYWHERE);
    assert!(surface.into_buffer().pieces.capacity() > 0);
}

#[test]
fn the_ranking_and_the_tree_change_no_verdict() {
    let filled = (0..144).filter(|i| i % 7 != 3).map(|i| Vec2::new((i % 12) as f32, (i / 12) as f32));
    let ground: Ground = filled.map(|at| (Shape::rect([1.0, 1.0]).unwrap(), at)).collect();
    let plain = |verdict| match verdict {
        Verdict::Open(normal) => Some((normal, None)),
        Verdict::Corrected(plane) => Some((plane.normal, Some(plane.gap))),
        Verdict::Internal => None,
    };
    for shape in [Shape::rect([6.0, 5.0]).unwrap(), Shape::circle(3.0).unwrap()] {
        for step in 0..20 {
            with(&ground, &shape, Vec2::new(0.3, 0.67) * step as f32, (Vec2::ZERO, 0.0), |surface, body| {
                let shared = Seams::new(surface, body, f32::INFINITY);
                let judge = |seams: &Seams, piece: &Piece| {
                    let near = part_separation(&piece.part, body);
                    plain(seams.judge(piece, near.normal(), near.distance(), near.points()[0]))
                };
                let verdicts: Vec<_> = surface.pieces.iter().map(|piece| judge(&shared, piece)).collect();
                for (piece, verdict) in surface.pieces.iter().zip(verdicts) {
                    surface.index.reset();
                    let fresh = Seams::new(surface, body, f32::INFINITY);
                    assert_eq!(verdict, judge(&fresh, piece), "{shape:?} at step {step}");
                }
            });
        }
    }
}
