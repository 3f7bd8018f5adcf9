//! Turns a Tiled map into fixed bodies, and draws them as SVG.

mod choosing;
#[cfg(test)]
mod tests;
mod tmx;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, Command, arg, value_parser};
use jostle::{Vec2, World};
use tiled::{ChunkData, TileLayer};

fn main() -> ExitCode {
    match run(&command().get_matches(), &mut io::stdout(), &mut io::stderr()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn command() -> Command {
    Command::new("level")
        .about("Turns a Tiled map into fixed bodies, and draws them as SVG")
        .arg(arg!(<MAP> "A .tmx file").value_parser(value_parser!(PathBuf)))
        .args(choosing::options())
        .arg(
            arg!(--svg <FILE> "Where the picture goes").value_parser(value_parser!(PathBuf)).default_value("level.svg"),
        )
        .arg(arg!(--"map-area" "Show the map's own area at its own size, to lay over Tiled's picture"))
        .arg(arg!(--list "Print every body, and where in the map it came from"))
}

fn run(matches: &ArgMatches, out: &mut impl Write, notes: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let path = |name| matches.get_one::<PathBuf>(name).expect("it is required or has a default");
    let map = tmx::read(path("MAP"))?;
    let level = tmx::convert(&map, &choosing::choice(matches))?;
    for note in &level.notes {
        writeln!(notes, "note: {note}")?;
    }
    if level.pieces.is_empty() {
        return Err("nothing in the map is solid; choose layers with --layer or --whole-tiles".into());
    }
    let mut world = World::new();
    level.insert_into(&mut world)?;

    let mut picture = world.svg().y_down();
    if matches.get_flag("map-area") {
        let [min, max] = area(&map);
        picture = picture.view(min, max).pixels((max - min).max_element() as u32);
    }
    save(path("svg"), &picture.to_string())?;

    for layer in level.pieces.chunk_by(|a, b| a.layer == b.layer) {
        writeln!(out, "layer `{}`: {}", layer[0].layer, bodies(layer.len()))?;
        for tmx::Piece { body, source, class, .. } in layer.iter().filter(|_| matches.get_flag("list")) {
            let class = if class.is_empty() { String::new() } else { format!(" ({class})") };
            writeln!(out, "  {source}{class}: {:?} at {}, angle {}", body.shape(), body.position(), body.angle())?;
        }
    }
    Ok(writeln!(out, "drew {} in {}", bodies(world.len()), path("svg").display())?)
}

/// Returns the corners of the map's grid, which for an infinite map is as large as its chunks.
fn area(map: &tiled::Map) -> [Vec2; 2] {
    let chunk_size = Vec2::new(ChunkData::WIDTH as f32, ChunkData::HEIGHT as f32);
    let (mut layers, mut chunks) = (Vec::from_iter(map.layers()), Vec::new());
    while let Some(layer) = layers.pop() {
        layers.extend(layer.as_group_layer().iter().flat_map(|group| group.layers()));
        if let Some(TileLayer::Infinite(layer)) = layer.as_tile_layer() {
            chunks.extend(layer.chunks().map(|((x, y), _)| Vec2::new(x as f32, y as f32) * chunk_size));
        }
    }
    let around = chunks.into_iter().map(|at| [at, at + chunk_size]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let cells = around.unwrap_or([Vec2::ZERO, Vec2::new(map.width as f32, map.height as f32)]);
    cells.map(|cell| cell * Vec2::new(map.tile_width as f32, map.tile_height as f32))
}

fn save(path: &Path, svg: &str) -> Result<(), String> {
    let is_tiled_file =
        |extension: &std::ffi::OsStr| ["tmx", "tsx", "tx"].iter().any(|x| extension.eq_ignore_ascii_case(x));
    if path.extension().is_some_and(is_tiled_file) {
        return Err(format!("{} is a Tiled file; give --svg a name that ends in .svg", path.display()));
    }
    std::fs::write(path, svg).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn bodies(count: usize) -> String {
    format!("{count} {}", if count == 1 { "body" } else { "bodies" })
}
