//! Checks a tile layer's data, in any of Tiled's six formats, and writes it again as CSV.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use roxmltree::Node;

/// The three flips, at the top of a cell.
const FLIPS: u32 = 0xe000_0000;
/// A flag that only hexagonal maps use. Tiled's manual says to clear it in any other.
const HEXAGONAL_TURN: u32 = 0x1000_0000;

/// Returns a test of whether a cell is empty or belongs to a tileset of the file that holds `node`.
pub fn tile_check(node: Node<'_, '_>) -> impl Fn(u32) -> bool {
    let tilesets = node.document().root_element().children().filter(|child| child.has_tag_name("tileset"));
    let earlier = tilesets.filter(|tileset| tileset.range().start < node.range().start);
    let first = earlier.filter_map(|tileset| tileset.attribute("firstgid")?.parse::<u32>().ok()).min();
    move |cell| cell & !FLIPS == 0 || first.is_some_and(|first| cell & !FLIPS >= first)
}

/// Returns a `<data>` element with the same cells.
pub fn as_csv(data: Node<'_, '_>) -> Result<String, String> {
    let layer = data.parent().unwrap_or(data);
    let name = layer.attribute("name").unwrap_or_default();
    let content = content(data, layer).map_err(|problem| format!("layer `{name}` {problem}"))?;
    Ok(format!(r#"<data encoding="csv">{content}</data>"#))
}

fn content(data: Node<'_, '_>, layer: Node<'_, '_>) -> Result<String, String> {
    let mut chunks = data.children().filter(|child| child.has_tag_name("chunk")).peekable();
    let infinite = data.document().root_element().attribute("infinite") == Some("1");
    let has_cells = !text(data).is_empty() || data.children().any(|child| child.has_tag_name("tile"));
    match (infinite, chunks.peek()) {
        (false, None) => csv(data, data, layer),
        (false, Some(_)) => Err("has chunks, but the map is not infinite".into()),
        (true, _) if has_cells => Err("has cells outside any chunk, but the map is infinite".into()),
        (true, _) => chunks
            .map(|chunk| {
                let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| whole(chunk, name));
                let place = format!(r#"x="{}" y="{}" width="{}" height="{}""#, x?, y?, width?, height?);
                Ok(format!("<chunk {place}>{}</chunk>", csv(data, chunk, chunk)?))
            })
            .collect(),
    }
}

/// Lists the cells in `holder`, which are in the format of `data` and must fill `area`.
fn csv(data: Node<'_, '_>, holder: Node<'_, '_>, area: Node<'_, '_>) -> Result<String, String> {
    let (width, height) = (whole(area, "width")?, whole(area, "height")?);
    if width < 1 || height < 1 {
        return Err(format!("is {width} by {height} cells"));
    }
    let count = width as u64 * height as u64;
    let number = |text: &str| text.parse().map_err(|_| format!("has the cell `{text}`, which is not a tile's number"));
    let cells: Vec<u32> = match (data.attribute("encoding"), data.attribute("compression").unwrap_or_default()) {
        (None, "") => {
            let tiles = holder.children().filter(|child| child.has_tag_name("tile"));
            tiles.map(|tile| number(tile.attribute("gid").unwrap_or("0"))).collect::<Result<_, _>>()?
        }
        (Some("csv"), "") => {
            text(holder).split_terminator(',').map(|cell| number(cell.trim())).collect::<Result<_, _>>()?
        }
        (Some("base64"), compression) => unpack(&text(holder), compression, count)
            .map_err(|error| format!("has data that cannot be unpacked: {error}"))?,
        (encoding, compression) => {
            return Err(format!("has the unknown format `{}` `{compression}`", encoding.unwrap_or_default()));
        }
    };
    if cells.len() as u64 != count {
        let found = if cells.len() as u64 > count { "more".into() } else { cells.len().to_string() };
        return Err(format!("needs {width} by {height} cells, but has {found}"));
    }
    let is_known = tile_check(data);
    let checked = cells.iter().map(|cell| cell & !HEXAGONAL_TURN).map(|cell| {
        if is_known(cell) { Ok(cell.to_string()) } else { Err(format!("has the tile {cell}, which is in no tileset")) }
    });
    Ok(checked.collect::<Result<Vec<_>, _>>()?.join(","))
}

/// Stops one cell past `count`, however much the data would expand to.
fn unpack(base64: &str, compression: &str, count: u64) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let packed = BASE64_STANDARD.decode(base64.split_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("the compression `{other}` is unknown").into()),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count + 1)).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|cell| u32::from_le_bytes(*cell)).collect())
}

/// Joins the text on both sides of any comment.
fn text(node: Node<'_, '_>) -> String {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect::<String>().trim().to_owned()
}

/// Keeps far enough within `i32` that a chunk's place and size add up.
fn whole(node: Node<'_, '_>, name: &str) -> Result<i32, String> {
    let value = node.attribute(name).unwrap_or_default();
    let number = value.parse().ok().filter(|number: &i32| number.unsigned_abs() <= 1_000_000_000);
    number.ok_or_else(|| format!("has {name}=\"{value}\", which is not a whole number from -1e9 to 1e9"))
}
