//! A tile grid answers as a compound of the same tiles does, and holds what a map of its cells does.

use std::collections::BTreeMap;

use jostle_narrow::internal::{distance_to_point, is_seam, local_bounds, parts_near, smallest_extent, tiles_digest};
use jostle_narrow::{self as narrow, Contact, Error, Hit, Pose, Ray, Shape, ShapeView, Tiles, Vec2};

use crate::kit::{Dice, Thing, at, disc, rounds};

/// Shapes of every kind that fit a cell of 2 by 2.
fn palette() -> Vec<Shape> {
    let post = Shape::rect([0.5, 2.0]).unwrap();
    let shapes = [
        Shape::rect([2.0, 2.0]),
        Shape::polygon([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]]),
        Shape::polygon([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0], [-1.0, 0.0]]),
        Shape::circle(0.75),
        Shape::capsule([-0.5, 0.0], [0.5, 0.0], 0.5),
        Shape::segment([-1.0, 1.0], [1.0, 1.0]),
        Shape::polyline([[-1.0, -1.0], [0.0, 0.0], [1.0, -1.0]]),
        Shape::compound([(post.clone(), at(-0.75, 0.0)), (post, Pose::new([0.0, 0.5], std::f32::consts::FRAC_PI_2))]),
        Ok(Shape::point()),
    ];
    shapes.into_iter().map(Result::unwrap).collect()
}

fn bricks(size: [u32; 2]) -> Tiles {
    Tiles::new([1.0, 1.0], size, [Shape::rect([1.0, 1.0]).unwrap()]).unwrap()
}

/// Edits cells around the place where four chunks meet, and a few far from it.
fn edit(dice: &mut Dice, tiles: &mut Tiles, model: &mut BTreeMap<[u32; 2], u16>) {
    let [column, row] =
        [70, 40].map(|all| if dice.below(20) == 0 { dice.below(all) } else { 28 + dice.below(8) } as u32);
    let tile = [None, Some(0), Some(dice.below(9) as u16)][dice.below(3)];
    tiles.set([column, row], tile).unwrap();
    match tile {
        Some(tile) => model.insert([row, column], tile),
        None => model.remove(&[row, column]),
    };
}

#[test]
fn a_grid_answers_as_a_compound_of_its_tiles_through_edits() {
    let mut hits = 0;
    rounds(71, 150, |dice| {
        let mut tiles = Tiles::new([2.0, 2.0], [70, 40], palette()).unwrap();
        let mut model = BTreeMap::new();
        for _ in 0..4 {
            (0..1 + dice.below(50)).for_each(|_| edit(dice, &mut tiles, &mut model));
            assert!(tiles.iter().eq(model.iter().map(|(&[row, column], &tile)| ([column, row], tile))));
            let parts = tiles
                .iter()
                .map(|(cell, tile)| (palette()[usize::from(tile)].clone(), Pose::new(tiles.center(cell), 0.0)));
            let Ok(compound) = Shape::compound(parts) else { continue };
            let cells: Vec<u32> = model.keys().map(|[row, column]| row * 70 + column).collect();
            let pose = dice.pose(5.0);
            let grid = Thing(Shape::tiles(tiles.clone()), pose);
            let compound = Thing(compound, pose);
            assert_eq!(grid.0.bounds(pose), compound.0.bounds(pose));
            assert_eq!(local_bounds(&grid.0, Vec2::X), local_bounds(&compound.0, Vec2::X));
            assert_eq!(smallest_extent(&grid.0), smallest_extent(&compound.0));
            assert_eq!(seams(&grid.0), seams(&compound.0));
            for _ in 0..20 {
                let reach = [10.0, 10.0, 10.0, 90.0][dice.below(4)];
                let other = dice.thing().moved(pose.transform_point(dice.vector(reach) + 64.0));
                hits += compare(
                    &grid,
                    &compound,
                    &cells,
                    &other,
                    dice.vector(3.0 * reach) * Vec2::new(dice.below(5).min(1) as f32, 1.0),
                );
            }
        }
    });
    assert!(hits > 5000, "{hits}");
}

/// Returns, for each edge of each part in order, whether it is a seam. Holds that against a loop over all edges.
fn seams(shape: &Shape) -> Vec<bool> {
    let mut parts = Vec::new();
    parts_near(shape, Pose::IDENTITY, [-1e9, -1e9, 1e9, 1e9], |part| parts.push(part));
    parts.sort_by_key(|part| part.index());
    let mut edges = Vec::new();
    for part in parts.iter().filter(|part| part.corner_count() > 2) {
        for edge in (0..part.corner_count()).filter(|&edge| !part.is_cut(edge)) {
            edges.push((part.at(edge), part.at((edge + 1) % part.corner_count()), is_seam(shape, part, edge)));
        }
    }
    for &(from, to, is_seam) in &edges {
        assert_eq!(is_seam, edges.iter().any(|other| (other.1, other.0) == (from, to)), "{from} to {to}");
    }
    edges.iter().map(|edge| edge.2).collect()
}

/// Returns how many of the questions found something. `cells` has the cell of each part of the compound.
fn compare(grid: &Thing, compound: &Thing, cells: &[u32], other: &Thing, way: Vec2) -> usize {
    let origin = other.1.position();
    let answers = |level: &Thing, cell: &dyn Fn(u32) -> u32| {
        let contact = |found: Contact, side: usize| {
            (found.normal(), found.depth(), found.point(), cell(found.parts()[side]), found.parts()[1 - side])
        };
        let hit = |hit: Hit, part: u32| (hit.distance(), hit.point(), hit.normal(), hit.started_inside(), part);
        let casts = [other.cast(way, level), level.ray_between(origin, origin + way), level.ray(origin, way + 0.5)];
        (
            [level.contact(other).map(|found| contact(found, 0)), other.contact(level).map(|found| contact(found, 1))],
            casts.map(|found| found.map(|found| hit(found, cell(found.part())))),
            level.cast(way, other).map(|found| hit(found, found.part())),
            narrow::overlaps(&level.0, level.1, &other.0, other.1),
            (level.manifold(other), level.separation(other), distance_to_point(&level.0, level.1, origin)),
        )
    };
    let expected = answers(compound, &|part| cells[part as usize]);
    assert_eq!(answers(grid, &|cell| cell), expected, "{other:?} by {way} at {grid:?}");
    expected.0.iter().flatten().count() + expected.1.iter().flatten().count()
}

#[test]
fn equal_cells_make_equal_grids_whatever_the_edits() {
    rounds(72, 50, |dice| {
        let empty = Tiles::new([2.0, 2.0], [70, 40], palette()).unwrap();
        let mut edited = empty.clone();
        let mut model = BTreeMap::new();
        (0..300).for_each(|_| edit(dice, &mut edited, &mut model));
        let mut direct = Tiles::new([2.0, 2.0], [70, 40], palette()).unwrap();
        model.iter().for_each(|(&[row, column], &tile)| direct.set([column, row], Some(tile)).unwrap());
        assert!(edited == direct && tiles_digest(&edited) == tiles_digest(&direct));

        let snapshot = edited.clone();
        model.keys().for_each(|&[row, column]| edited.set([column, row], None).unwrap());
        assert!(edited == empty && edited != direct && tiles_digest(&edited) != tiles_digest(&direct));
        assert_eq!(snapshot, direct);
    });
}

#[test]
fn an_empty_grid_meets_nothing() {
    for size in [[0, 0], [0, 9], [100, 100]] {
        let grid = Thing(Shape::tiles(bricks(size)), Pose::new([1.0, 2.0], 0.5));
        let ball = disc(1.0, 2.0, 5.0);
        assert!(grid.contact(&ball).is_none() && grid.contact(&grid).is_none() && ball.manifold(&grid).is_none());
        assert!(
            grid.ray([1.0, 2.0], [1.0, 0.0])
                .or(ball.cast([1.0, 1.0], &grid))
                .or(grid.cast([1.0, 1.0], &ball))
                .is_none()
        );
        assert!(narrow::separation(&grid.0, grid.1, &ball.0, ball.1).is_none());
        assert_eq!(grid.0.bounds(grid.1), Shape::point().bounds(grid.1));
    }
}

#[test]
fn a_vast_grid_reaches_its_last_cell() {
    for size @ [columns, rows] in [[65_535, 65_535], [500_000_000, 2], [1, 1_000_000_000]] {
        let mut tiles = bricks(size);
        tiles.set([columns - 1, rows - 1], Some(0)).unwrap();
        assert_eq!(tiles.get([columns, rows - 1]), None);
        let way = Vec2::new(columns as f32, rows as f32);
        let grid = Thing(Shape::tiles(tiles), at(-way.x, -way.y));
        let ball = disc(-0.5, -0.5, 0.25);
        assert_eq!(grid.contact(&ball).unwrap().parts(), [columns * rows - 1, 0]);
        assert_eq!(grid.ray([-9.0, -0.5], [1.0, 0.0]).unwrap().distance(), 8.0);
    }
}

#[test]
fn no_ray_leaks_between_cells_whose_size_is_not_a_round_number() {
    let mut tiles = Tiles::new([0.1, 0.1], [3000, 1], [Shape::rect([0.1, 0.1]).unwrap()]).unwrap();
    (0..3000).for_each(|column| tiles.set([column, 0], Some(0)).unwrap());
    let grid = Shape::tiles(tiles);
    for seam in (1..3000).map(|column| column as f32 * 0.1) {
        for x in [seam.next_down(), seam, seam.next_up()] {
            assert!(narrow::cast_ray(&grid, Pose::IDENTITY, Ray::new([x, 5.0], [0.0, -1.0]).unwrap()).is_some(), "{x}");
        }
    }
}

#[test]
fn bad_grids_and_edits_are_refused_by_name() {
    let square = || [Shape::rect([1.0, 1.0]).unwrap()];
    let refusal = |result: Result<Tiles, Error>| result.unwrap_err().to_string();
    for side in [0.0, -1.0, f32::NAN, f32::INFINITY, 2e8] {
        assert!(refusal(Tiles::new([1.0, side], [6, 6], [])).starts_with(&format!("cell size is (1.0, {side:?})")));
    }
    assert!(
        refusal(Tiles::new([1.0, 0.999], [6, 6], square())).starts_with("palette shape 0 reaches from (-0.5, -0.5)")
    );
    assert!(refusal(Tiles::new([1.0, 1.0], [65_536, 65_536], square())).contains("more than 4294967295 cells"));
    assert!(refusal(Tiles::new([2.0, 2.0], [65_535, 65_535], palette())).contains("more than 2147483647 cells"));
    assert!(
        refusal(Tiles::new([1.0, 1.0], [1, 1], std::iter::repeat(Shape::point()))).contains("more than 65536 shapes")
    );
    assert_eq!(Tiles::new([9.0, 9.0], [1, 1], [Shape::tiles(bricks([1, 1]))]), Err(Error::NestedTiles));
    assert_eq!(Shape::compound([(Shape::tiles(bricks([1, 1])), Pose::IDENTITY)]), Err(Error::NestedTiles));

    let mut tiles = bricks([3, 2]);
    assert!(tiles.set([1, 2], None).unwrap_err().to_string().starts_with("cell [1, 2] is outside"));
    assert!(tiles.set([1, 1], Some(1)).unwrap_err().to_string().starts_with("tile is 1;"));
    assert_eq!(tiles, bricks([3, 2]));
}

#[test]
fn a_grid_is_saved_as_runs_of_tiles() {
    let mut tiles = bricks([40, 2]);
    [[31, 0], [32, 0], [39, 0], [0, 1]].into_iter().for_each(|cell| tiles.set(cell, Some(0)).unwrap());
    let text = concat!(
        r#"{"tiles":{"cell_size":[1.0,1.0],"size":[40,2],"palette":[{"rect":{"size":[1.0,1.0]}}],"runs":["#,
        r#"{"from":[31,0],"tiles":[0,0]},{"from":[39,0],"tiles":[0]},{"from":[0,1],"tiles":[0]}]}}"#
    );
    assert_eq!(serde_json::to_string(&Shape::tiles(tiles.clone())).unwrap(), text);
    assert_eq!(serde_json::from_str::<Shape>(text).unwrap().view(), ShapeView::Tiles { tiles: &tiles });
    for (good, bad, fault) in [("[31,0]", "[39,0]", "cell [40, 0]"), ("[0,0]", "[0,7]", "tile is 7")] {
        assert!(serde_json::from_str::<Shape>(&text.replace(good, bad)).unwrap_err().to_string().starts_with(fault));
    }

    let nest = |shape, _| Shape::compound([(shape, Pose::IDENTITY)]).unwrap();
    let deepest = (0..Shape::MAX_COMPOUND_DEPTH).fold(Shape::point(), nest);
    let mut tiles = Tiles::new([2.0, 2.0], [70, 40], palette().into_iter().chain([deepest])).unwrap();
    let dice = &mut Dice::new(73);
    (0..500).for_each(|_| edit(dice, &mut tiles, &mut BTreeMap::new()));
    let shape = Shape::tiles(tiles);
    assert_eq!(postcard::from_bytes::<Shape>(&postcard::to_allocvec(&shape).unwrap()).unwrap(), shape);
}
