//! Tile grids, held against a body for each tile.

use jostle::{Ray, ShapeView, Tiles, World};
use jostle_tiled::{Piece, Source};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

/// Tiles of 16 by 16: a block, a slope, a ledge of another class, two classes in one tile, a shape that overhangs beside
/// one that fits, a concave polygon with a turned rect, and a tile with no shape.
const TILES: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="7"><image/>
 <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>
 <tile id="1"><objectgroup><object y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
 <tile id="2" type="ledge"><objectgroup><object width="16" height="4"/></objectgroup></tile>
 <tile id="3"><objectgroup>
  <object y="12" width="16" height="4"/><object type="spike" x="2" y="1" width="6" height="6"><ellipse/></object>
 </objectgroup></tile>
 <tile id="4"><objectgroup><object x="10" width="9" height="3"/><object y="8" width="4" height="8"/></objectgroup></tile>
 <tile id="5"><objectgroup>
  <object><polygon points="0,0 16,0 16,3 3,3 3,16 0,16"/></object><object x="9" y="6" width="6" height="2" rotation="30"/>
 </objectgroup></tile>
</tileset>"#;

fn grid_map(layer_attributes: &str, data: &str) -> String {
    let layer = format!(r#"<layer name="a" {layer_attributes}><data encoding="csv">{data}</data></layer>"#);
    map(&layer).replace(TILESET, TILES)
}

fn grids(map: &str) -> Level {
    chosen(map, &Choice::new().with_grids(true))
}

fn tiles(piece: &Piece) -> &Tiles {
    let ShapeView::Tiles { tiles } = piece.body().shape().view() else { panic!("{piece:?}") };
    tiles
}

fn world(level: &Level) -> World {
    let mut world = World::new();
    level.insert_into(&mut world).unwrap();
    world
}

/// Returns a map of random tiles and flips, some of them tall, shifted, not square or in chunks.
fn random_map(dice: &mut Pcg64) -> String {
    let mut cell =
        || if dice.random_bool(0.4) { 0 } else { dice.random_range(1..=7u32) | dice.random_range(0..16) << 28 };
    let [a, b] = [(); 2].map(|()| String::from_iter((0..48).map(|_| format!("{},", cell()))));
    let chunk = |x, y, cells| format!(r#"<chunk x="{x}" y="{y}" width="8" height="6">{cells}</chunk>"#);
    let data = if dice.random() { a } else { chunk(-3, -2, a) + &chunk(5, 1, b) };
    let offset = format!(r#"offsetx="{}" offsety="{}""#, dice.random_range(-9.0..9.0), dice.random_range(-9.0..9.0));
    let map = grid_map(&format!(r#"width="8" height="6" {offset}"#), &data);
    match dice.random_range(0..5) {
        0 => map.replace("<image/>", r#"<image/><tileoffset x="3" y="-2"/>"#),
        1 => map.replacen(r#"tileheight="16""#, r#"tileheight="21""#, 1),
        2 => map
            .replacen(r#"tilewidth="16""#, r#"tilewidth="11""#, 1)
            .replace("tilecount", r#"tilerendersize="grid" tilecount"#),
        _ => map,
    }
}

#[test]
fn grids_and_bodies_have_the_same_geometry_and_classes() {
    let mut dice = Pcg64::seed_from_u64(1);
    let mut hits_on = [0; 2];
    for round in 0..60 {
        let map = random_map(&mut dice);
        let choice = if round % 4 == 0 { whole("a") } else { Choice::new() };
        let levels = [false, true].map(|grids| chosen(&map, &choice.clone().with_grids(grids)));
        let worlds = levels.each_ref().map(world);
        for _ in 0..500 {
            let point = Vec2::new(dice.random_range(-60.0..220.0), dice.random_range(-50.0..150.0));
            let [bodies, grids] = [0, 1].map(|form| {
                let found = worlds[form].query().at_point(point);
                let pieces = found.map(|id| &levels[form].pieces()[worlds[form].body(id).unwrap().tag() as usize]);
                std::collections::BTreeSet::from_iter(pieces.map(Piece::class))
            });
            assert_eq!(bodies, grids, "at {point} in {map}");

            let ray = Ray::new(point, Vec2::from_angle(dice.random_range(0.0..6.3))).unwrap();
            match worlds.each_ref().map(|world| world.query().ray(ray)) {
                [None, None] => {}
                [Some(body), Some(grid)] => {
                    // A body's position is rounded in the map, and a tile's in its cell. Only across the surface does
                    // that rounding show at its own size.
                    let gap = (body.point() - grid.point()).dot(body.normal());
                    assert!(gap.abs() < 1e-4 && body.normal().distance(grid.normal()) < 1e-2, "{ray:?} in {map}");
                    let source = levels[1].pieces()[grid.tag() as usize].source();
                    hits_on[usize::from(matches!(source, Source::Grid { .. }))] += 1;
                }
                hits => panic!("{hits:?} for {ray:?} in {map}"),
            }
        }
    }
    assert!(hits_on.iter().all(|count| *count > 1000), "{hits_on:?}");
}

#[test]
fn a_grid_has_the_columns_and_rows_of_its_map() {
    let level = grids(&grid_map(r#"width="3" height="2""#, "0,0,0, 0,1,2"));
    let [piece] = level.pieces() else { panic!("{level:?}") };
    assert_eq!((piece.source(), piece.body().position()), (&Source::Grid { column: 0, row: 0 }, Vec2::ZERO));
    assert_eq!(tiles(piece).size(), [3, 2]);
    assert_eq!(Vec::from_iter(tiles(piece).iter()), [([1, 1], 0), ([2, 1], 1)]);
    assert!(piece.body().is_fixed() && level.notes().is_empty());

    let level = grids(&grid_map("", r#"<chunk x="-4" y="2" width="2" height="1">0,1</chunk>"#));
    assert_eq!(level.pieces()[0].source(), &Source::Grid { column: -4, row: 2 });
    assert_eq!(boxes(&level), [[-48.0, 32.0, -32.0, 48.0]]);
}

#[test]
fn each_class_and_set_of_properties_has_its_own_grid() {
    let icy = r#"<tile id="1"><properties><property name="friction" type="float" value="0.1"/></properties>"#;
    let level = grids(&grid_map("", "1,2,3,4").replace(r#"<tile id="1">"#, icy));
    let summary = level.pieces().iter().map(|piece| {
        (piece.class(), piece.property("friction").and_then(|value| value.as_number()), tiles(piece).iter().count())
    });
    assert_eq!(Vec::from_iter(summary), [("", None, 2), ("", Some(0.1), 1), ("ledge", None, 1), ("spike", None, 1)]);
}

#[test]
fn a_shape_that_overhangs_stays_a_body() {
    let level = grids(&grid_map("", "0,5,0,0"));
    assert_eq!(boxes(&level), [[26.0, 0.0, 35.0, 3.0], [16.0, 8.0, 20.0, 16.0]]);
    assert_eq!(level.pieces()[0].source(), &Source::Cell { column: 1, row: 0 });
    assert_eq!(level.notes(), ["layer `a`: kept as bodies: shapes that reach outside their cell: cell (1, 0)"]);
}

#[test]
fn chunks_too_far_apart_stay_bodies() {
    let chunk = |at| format!(r#"<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>"#);
    let level = grids(&grid_map("", &(chunk(0) + &chunk(100_000))));
    assert_eq!(level.pieces().len(), 2);
    assert!(level.notes()[0].contains("kept as bodies: tiles of a layer too wide for a grid"));
}

#[test]
fn tiles_of_too_many_classes_stay_bodies() {
    let described = String::from_iter((10..80).map(|id| format!(r#"<tile id="{id}" type="kind {id}"/>"#)));
    let cells = String::from_iter((11..=80).map(|gid| format!("{gid},")));
    let map = grid_map(r#"width="70" height="1""#, &cells).replace("<image/>", &described);
    let level = chosen(&map, &whole("a").with_grids(true));
    let grids = level.pieces().iter().filter(|piece| matches!(piece.source(), Source::Grid { .. })).count();
    assert_eq!([grids, level.pieces().len(), level.notes().len()], [64, 70, 1]);
}
