//! Reads a tile layer's data, in any of Tiled's six formats.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::element::{self, Element};
use crate::error::{Result, brief};
use crate::limits::Budget;
use crate::map::Map;
use crate::model::{Area, Cell, Gid, TileLayer};

/// Returns `None` for a layer with no data, as one in an infinite map is until something is drawn in it.
pub fn read(layer: &Element, map: &Map, budget: &mut Budget) -> Result<Option<TileLayer>> {
    let Some(data) = layer.child("data") else { return Ok(None) };
    let name = brief(layer.text_of("name").unwrap_or_default());
    let mut cells = Vec::new();
    let mut add = |holder: &Element, area: Area| {
        let refuse = |problem| holder.error(format!("layer `{name}` {problem}"));
        let [width, height] = area.size();
        budget.spend(u64::from(width) * u64::from(height)).map_err(|error| holder.error(error))?;
        let gids = gids(data, holder, area).map_err(refuse)?;
        for (index, gid) in (0..).zip(gids).filter(|(_, gid)| gid.number() != 0) {
            if map.tilesets.find(gid).is_none() {
                return Err(refuse(format!("has the tile {}, which is in no tileset", gid.number())));
            }
            let column = area.min[0] + (index % width) as i32;
            let row = area.min[1] + (index / width) as i32;
            cells.push(Cell { column, row, gid });
        }
        Ok(area)
    };

    let has_cells = !data.text.trim().is_empty() || data.child("tile").is_some();
    let area = if data.child("chunk").is_some() {
        if has_cells {
            return Err(data.error(format!("layer `{name}` has both chunks and cells outside them")));
        }
        let chunks = data.all("chunk").map(|chunk| add(chunk, area(chunk, ["x", "y"], None)?));
        chunks.collect::<Result<Vec<_>>>()?.into_iter().reduce(Area::join)
    } else if has_cells || !map.is_infinite {
        // Tiled 1.1 wrote an infinite layer in one piece, with the cell at which it starts.
        Some(add(data, area(layer, ["startx", "starty"], Some(map.size))?)?)
    } else {
        None
    };

    // Where chunks overlap, the later one wins.
    cells.reverse();
    cells.sort_by_key(|cell| (cell.row, cell.column));
    cells.dedup_by_key(|cell| (cell.row, cell.column));
    Ok(area.map(|area| TileLayer { area, cells }))
}

fn area(element: &Element, start: [&str; 2], default_size: Option<[i32; 2]>) -> Result<Area> {
    let mut area = Area { min: [0; 2], max: [0; 2] };
    for (axis, side) in ["width", "height"].into_iter().enumerate() {
        let or_default =
            |element: &Element, name: &str| Ok(element.extent(name)?.or(default_size.map(|size| size[axis])));
        area.min[axis] = element.index(start[axis])?.unwrap_or(0);
        area.max[axis] = area.min[axis] + element.needs(side, or_default)?;
    }
    Ok(area)
}

/// Lists the cells in `holder`, which are in the format of `data` and must fill `area`.
fn gids(data: &Element, holder: &Element, area: Area) -> std::result::Result<Vec<Gid>, String> {
    let [width, height] = area.size();
    let count = width as usize * height as usize;
    let gid = |text: &str| {
        let number = element::id(text.trim()).map(Gid);
        number.ok_or_else(|| format!("has the cell `{}`, which is not a tile's number", brief(text.trim())))
    };
    let gids: std::result::Result<Vec<_>, _> = match [data.word("encoding"), data.word("compression")] {
        [None, None] => holder.all("tile").map(|tile| gid(tile.text_of("gid").unwrap_or("0"))).collect(),
        [Some("csv"), None] => holder.text.trim().split_terminator(',').map(gid).collect(),
        [Some("base64"), compression] => unpack(&holder.text, compression, count)
            .map_err(|error| format!("has data that cannot be unpacked: {error}")),
        format => {
            let [encoding, compression] = format.map(|word| brief(word.unwrap_or_default()));
            Err(format!("has the unknown format `{encoding}` `{compression}`"))
        }
    };
    match gids? {
        gids if gids.len() > count => Err(format!("needs {width} by {height} cells, but has more")),
        gids if gids.len() < count => Err(format!("needs {width} by {height} cells, but has {}", gids.len())),
        gids => Ok(gids),
    }
}

/// Stops one cell past `count`, however much the data would expand to.
fn unpack(
    base64: &str,
    compression: Option<&str>,
    count: usize,
) -> std::result::Result<Vec<Gid>, Box<dyn std::error::Error>> {
    let packed = BASE64_STANDARD.decode(base64.split_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match compression {
        None => Box::new(&packed[..]),
        Some("gzip") => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        Some("zlib") => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        Some("zstd") => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        Some(other) => return Err(format!("the compression `{}` is unknown", brief(other)).into()),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes)?;
    match bytes.as_chunks() {
        (cells, []) => Ok(cells.iter().map(|cell| Gid(u32::from_le_bytes(*cell))).collect()),
        _ => Err("it ends in the middle of a cell".into()),
    }
}
