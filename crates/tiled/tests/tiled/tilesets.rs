//! Tilesets as every version of Tiled, and other programs, write them.

use super::*;

/// A map whose one cell, 32 by 32, holds this tile of a tileset of that size.
fn one_cell(attributes: &str, inside: &str, gid: u32) -> String {
    let size = r#"tilewidth="32" tileheight="32""#;
    let tileset = format!(r#"<tileset firstgid="1" name="set" {size} {attributes}>{inside}</tileset>"#);
    let layer = format!(r#"<layer name="a" width="1" height="1"><data encoding="csv">{gid}</data></layer>"#);
    format!(r#"<map orientation="orthogonal" width="1" height="1" {size}>{tileset}{layer}</map>"#)
}

fn has_tile(attributes: &str, inside: &str, id: u32) -> bool {
    let level = chosen(&one_cell(attributes, inside, id + 1), &whole("a"));
    assert_eq!(level.notes().len(), 1 - level.pieces().len());
    boxes(&level) == [[0.0, 0.0, 32.0, 32.0]]
}

#[test]
fn a_missing_tile_count_follows_from_the_image() {
    for (attributes, [width, height], count) in [
        ("", [32, 32], 1),
        ("", [127, 64], 6),
        (r#"tilecount="0""#, [64, 64], 4),
        (r#"margin="2" spacing="4""#, [106, 70], 6),
        (r#"margin="2" spacing="4""#, [105, 69], 2),
    ] {
        let image = format!(r#"<image source="a.png" width="{width}" height="{height}"/>"#);
        assert!(has_tile(attributes, &image, count - 1) && !has_tile(attributes, &image, count), "{image}");
    }
}

#[test]
fn a_tileset_that_does_not_say_how_large_it_is_has_every_tile() {
    assert!(has_tile("", r#"<image source="a.png"/>"#, 5000));
}

#[test]
fn a_huge_tile_count_is_only_a_number() {
    assert!(has_tile(r#"tilecount="4000000000""#, r#"<image source="a.png"/>"#, 200_000_000));
}

#[test]
fn a_collection_has_only_the_tiles_that_it_lists() {
    let tile = r#"<tile id="4" x="8" width="32" height="32"><image source="a.png" width="99" height="99"/></tile>"#;
    assert!(has_tile(r#"tilecount="1""#, tile, 4) && !has_tile(r#"tilecount="1""#, tile, 0));
}

#[test]
fn terrain_of_any_age_plays_no_part() {
    let inside = r##"<image source="a.png" width="32" height="32"/>
        <terraintypes><terrain name="grass" tile="-1"/></terraintypes><tile id="0" terrain="0,,0,"/>
        <wangsets><wangset name="paths" tile="-1"><wangedgecolor name="dirt" color="#a50" tile="-1"/>
        <wangtile tileid="0" wangid="0x1010101"/></wangset></wangsets>"##;
    assert!(has_tile("", inside, 0));
}

#[test]
fn an_image_layer_needs_no_size() {
    let image = r#"<imagelayer name="sky" x="4"><image source="sky.png"/></imagelayer>"#;
    let level = level(&map(&format!(r#"{image}<objectgroup><object width="8" height="8"/></objectgroup>"#)));
    assert_eq!(boxes(&level), [[0.0, 0.0, 8.0, 8.0]]);
}

#[test]
fn a_tile_of_unknown_size_counts_only_where_an_object_gives_it_one() {
    let objects =
        r#"<objectgroup name="b"><object id="1" gid="1" width="6" height="4"/><object id="2" gid="1"/></objectgroup>"#;
    let map = one_cell("", r#"<tile id="0"><image source="a.png"/></tile>"#, 1);
    let level = chosen(&map.replace("</map>", &format!("{objects}</map>")), &whole("a").with_layer("b"));
    assert_eq!(boxes(&level), [[0.0, -4.0, 6.0, 0.0]]);
    let problem = "left out: the tileset `set` gives no size for tile 0";
    assert_eq!(
        level.notes(),
        [format!("layer `a`: {problem}: cell (0, 0)"), format!("layer `b`: {problem}: object 2")]
    );
}

#[test]
fn a_cell_belongs_to_the_last_tileset_that_starts_at_or_before_it() {
    let tileset = |first, side| {
        format!(
            r#"<tileset firstgid="{first}" tilewidth="{side}" tileheight="{side}" tilecount="50"><image/></tileset>"#
        )
    };
    let tilesets = [tileset(20, 4), tileset(10, 2)].concat();
    let level = chosen(&map(&(tilesets + &tile_layer("a", [10, 19, 20 | VERTICAL, 0]))), &whole("a"));
    assert_eq!(boxes(&level), [[0.0, 14.0, 2.0, 16.0], [16.0, 14.0, 18.0, 16.0], [0.0, 28.0, 4.0, 32.0]]);
}

#[test]
fn shapes_on_an_isometric_grid_are_projected() {
    let with = |shape: &str, gid| {
        let grid = r#"<grid orientation="isometric" width="32" height="16"/><image width="32" height="32"/>"#;
        level(&one_cell("", &format!(r#"{grid}<tile id="0"><objectgroup>{shape}</objectgroup></tile>"#), gid))
    };
    // A square as large as the grid is high is the whole diamond, at the foot of the tile.
    let diamond = with(r#"<object width="16" height="16"/>"#, 1);
    assert_eq!(boxes(&diamond), [[0.0, 16.0, 32.0, 32.0]]);
    assert!(is_solid(&diamond, [9.0, 20.0]) && !is_solid(&diamond, [7.0, 20.0]) && diamond.notes().is_empty());

    let edge = |rest| format!(r#"<object x="16" {rest}><polyline points="0,0 0,8"/></object>"#);
    assert_eq!(boxes(&with(&edge(""), 1)), [[24.0, 24.0, 32.0, 28.0]]);
    assert_eq!(boxes(&with(&edge(""), 1 | HORIZONTAL)), [[0.0, 24.0, 8.0, 28.0]]);
    assert_eq!(boxes(&with(&edge(r#"rotation="90""#), 1)), [[28.0, 16.0, 32.0, 24.0]]);
}
