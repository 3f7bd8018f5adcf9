//! Small maps, with answers worked out from how Tiled draws them.

mod damage;
mod grids;
mod json;
mod objects;
mod properties;
mod reading;
mod tiles;
mod tilesets;

use std::io;
use std::path::Path;

use jostle::{Vec2, narrow};
use jostle_tiled::{Choice, Level, Map};

/// Tiles 16 wide and 32 high. Gid 1 has a shape that shows every flip, 2 has none, and 3 has two.
const TILESET: &str = r#"<tileset firstgid="1" name="set" tilewidth="16" tileheight="32" tilecount="3" columns="3">
 <image source="absent.png" width="48" height="32"/>
 <tile id="0" type="rock">
  <properties><property name="hard" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="4" height="8"/></objectgroup>
 </tile>
 <tile id="2"><objectgroup>
  <object id="1" x="4" y="4" width="8" height="8"><ellipse/></object>
  <object id="2" x="8" y="16" width="8" height="2" rotation="45"/>
 </objectgroup></tile>
</tileset>"#;

const HORIZONTAL: u32 = 1 << 31;
const VERTICAL: u32 = 1 << 30;
const DIAGONAL: u32 = 1 << 29;

/// A map of 2 by 2 cells, each 16 by 16, whose layers start on line 13.
fn map(layers: &str) -> String {
    let size = r#"width="2" height="2" tilewidth="16" tileheight="16""#;
    format!("<map version=\"1.10\" orientation=\"orthogonal\" {size} infinite=\"0\">\n{TILESET}\n{layers}</map>")
}

fn tile_layer(name: &str, [a, b, c, d]: [u32; 4]) -> String {
    format!(r#"<layer name="{name}" width="2" height="2"><data encoding="csv">{a},{b},{c},{d}</data></layer>"#)
}

fn object_map(objects: &str) -> String {
    map(&format!(r#"<objectgroup name="things">{objects}</objectgroup>"#))
}

/// Reads the first of the files.
fn load(files: &[(&str, &[u8])], choice: &Choice) -> Result<Level, String> {
    let find = |path: &Path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, bytes)| bytes.to_vec()).ok_or(io::Error::from(io::ErrorKind::NotFound))
    };
    Map::load_with(files[0].0, find).and_then(|map| map.level(choice)).map_err(|error| error.to_string())
}

fn chosen(map: &str, choice: &Choice) -> Level {
    load(&[("map.tmx", map.as_bytes())], choice).unwrap()
}

fn error(map: &str) -> String {
    load(&[("map.tmx", map.as_bytes())], &Choice::new()).unwrap_err()
}

fn whole(layer: &str) -> Choice {
    Choice::new().with_whole_tiles(layer)
}

fn level(map: &str) -> Level {
    chosen(map, &Choice::new())
}

/// Returns each body's left, top, right and bottom, to a hundredth.
fn boxes(level: &Level) -> Vec<[f32; 4]> {
    let bounds = level.pieces().iter().map(|piece| piece.body().shape().bounds(piece.body().pose()).unwrap());
    bounds.map(|b| [b.min().x, b.min().y, b.max().x, b.max().y].map(|side| (side * 100.0).round() / 100.0)).collect()
}

fn is_solid(level: &Level, point: impl Into<Vec2>) -> bool {
    let (dot, at) = (jostle::Shape::point(), jostle::Pose::new(point, 0.0));
    level.pieces().iter().any(|piece| narrow::overlaps(piece.body().shape(), piece.body().pose(), &dot, at))
}
