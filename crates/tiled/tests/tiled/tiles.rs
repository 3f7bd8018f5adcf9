//! Tile layers, and choosing layers.

use jostle_tiled::Source;

use super::*;

#[test]
fn a_tall_tile_stands_in_its_cell_through_all_eight_flips() {
    for (flips, expected) in [
        (0, [16.0, 0.0, 20.0, 8.0]),
        (HORIZONTAL, [28.0, 0.0, 32.0, 8.0]),
        (VERTICAL, [16.0, 24.0, 20.0, 32.0]),
        (HORIZONTAL | VERTICAL, [28.0, 24.0, 32.0, 32.0]),
        (DIAGONAL, [16.0, 16.0, 24.0, 20.0]),
        (DIAGONAL | HORIZONTAL, [40.0, 16.0, 48.0, 20.0]),
        (DIAGONAL | VERTICAL, [16.0, 28.0, 24.0, 32.0]),
        (DIAGONAL | HORIZONTAL | VERTICAL, [40.0, 28.0, 48.0, 32.0]),
        (1 << 28, [16.0, 0.0, 20.0, 8.0]),
    ] {
        let level = level(&map(&tile_layer("a", [0, 0, 0, 1 | flips])));
        assert_eq!(boxes(&level), [expected], "flips {flips:x}");
        let piece = &level.pieces()[0];
        assert!(piece.body().is_fixed() && piece.body().angle() == 0.0);
        assert_eq!((piece.class(), piece.source()), ("rock", &Source::Cell { column: 1, row: 1 }));
    }
}

#[test]
fn a_mirrored_tile_mirrors_its_turned_shapes() {
    let plain = level(&map(&tile_layer("a", [0, 0, 3, 0])));
    let mirrored = level(&map(&tile_layer("a", [0, 0, 3 | HORIZONTAL, 0])));
    assert_eq!(boxes(&mirrored), [[4.0, 4.0, 12.0, 12.0], [2.34, 16.0, 9.41, 23.07]]);
    assert!(is_solid(&plain, [12.0, 21.0]) && is_solid(&mirrored, [4.0, 21.0]) && !is_solid(&mirrored, [8.0, 21.0]));
}

#[test]
fn tiles_without_shapes_are_named_or_taken_whole() {
    let map = map(&tile_layer("a", [0, 0, 1, 2]));
    let notes = level(&map).notes().to_vec();
    assert!(notes.len() == 1 && notes[0].contains("no collision shape") && notes[0].ends_with("cell (1, 1)"));
    let level = chosen(&map, &whole("a"));
    assert_eq!(boxes(&level), [[0.0, 0.0, 16.0, 32.0], [16.0, 0.0, 32.0, 32.0]]);
    assert_eq!(Vec::from_iter(level.pieces().iter().map(|piece| piece.body().tag())), [0, 1]);
    assert!(level.notes().is_empty());
}

#[test]
fn a_tileset_can_shift_its_tiles_and_fit_them_to_the_grid() {
    let map = map(&tile_layer("a", [1, 0, 0, 0])).replace("<image", r#"<tileoffset x="2" y="-4"/><image"#);
    let with = |attributes| boxes(&level(&map.replace("columns=", &format!("{attributes} columns="))));
    assert_eq!(with(""), [[2.0, -20.0, 6.0, -12.0]]);
    assert_eq!(with(r#"tilerendersize="grid""#), [[2.0, -2.0, 6.0, 2.0]]);
    assert_eq!(with(r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#), [[5.0, -2.0, 7.0, 2.0]]);
}

#[test]
fn an_infinite_map_comes_out_row_by_row() {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">0,1</chunk>"#);
    let chunks = [chunk(64, 3), chunk(-17, 3), chunk(0, -40)].concat();
    let map = map(&format!(r#"<layer name="a" width="2" height="2"><data encoding="csv">{chunks}</data></layer>"#));
    let map = map.replace(r#"infinite="0""#, r#"infinite="1""#);
    let read = Map::load_with("map.tmx", |_| Ok(map.clone().into())).unwrap();
    assert_eq!(read.corners(), [Vec2::new(-512.0, -768.0), Vec2::new(1280.0, 256.0)]);
    let found = boxes(&level(&map));
    assert_eq!(found, [[16.0, -656.0, 20.0, -648.0], [-256.0, 32.0, -252.0, 40.0], [1040.0, 32.0, 1044.0, 40.0]]);
}

#[test]
fn a_layer_with_nothing_drawn_in_it_is_empty() {
    let layers = r#"<layer name="a" width="2" height="2"><data encoding="csv"/></layer><layer name="b"/>"#;
    let level = level(&map(layers).replace(r#"infinite="0""#, r#"infinite="1""#));
    assert!(level.pieces().is_empty() && level.notes().is_empty());
}

#[test]
fn inserting_gives_each_piece_its_id() {
    let level = level(&map(&tile_layer("a", [1, 0, 3, 1])));
    let mut world = jostle::World::new();
    let ids = level.insert_into(&mut world).unwrap();
    assert_eq!(Vec::from_iter(ids.iter().map(|id| world.body(*id).unwrap().tag())), [0, 1, 2, 3]);
}

#[test]
fn groups_add_their_offsets_and_choose_what_they_hold() {
    let layer = |name| tile_layer(name, [0, 0, 1, 0]).replace("<layer", r#"<layer offsetx="1" visible="0""#);
    let inner = format!(r#"<group name="deep" offsety="20">{}</group>"#, layer("a"));
    let map = map(&format!(r#"<group name="cave" offsetx="100">{inner}{}</group>{}"#, layer("b"), layer("a")));
    let (deep, cave, top) = ([101.0, 20.0, 105.0, 28.0], [101.0, 0.0, 105.0, 8.0], [1.0, 0.0, 5.0, 8.0]);
    let only = |name: &str| chosen(&map, &Choice::new().with_layer(name));
    assert_eq!(boxes(&level(&map)), [deep, cave, top]);
    assert_eq!(boxes(&only("cave")), [deep, cave]);
    assert_eq!(boxes(&only("a")), [deep, top]);
    assert_eq!(boxes(&only("cave/deep/a")), [deep]);
    assert_eq!(only("deep").notes(), ["layers not chosen: `cave/b`, `a`"]);
}

#[test]
fn an_unknown_layer_name_lists_the_known_ones() {
    let map = map(&tile_layer("Solid", [0; 4]));
    let error = load(&[("map.tmx", map.as_bytes())], &whole("solid")).unwrap_err();
    assert_eq!(error, "no layer is named `solid`; the map has `Solid`");
}

#[test]
fn images_parallax_and_unknown_tiles_are_named() {
    let far = format!(r#"<group name="far" parallaxx="0.5">{}</group>"#, tile_layer("a", [9, 0, 0, 1]));
    let level = level(&map(&format!(r#"<imagelayer name="sky"/>{far}"#)));
    assert_eq!(level.pieces().len(), 1);
    let expected = [
        "layer `sky`: left out: an image has no shape",
        "layer `far/a`: its parallax of [0.5, 1] is ignored",
        "layer `far/a`: left out: the tileset `set` has no tile 8: cell (0, 0)",
    ];
    assert_eq!(level.notes(), expected);
}
