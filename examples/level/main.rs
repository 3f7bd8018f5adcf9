//! Turns a Tiled map into fixed bodies, and draws them as SVG.

mod choosing;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, Command, arg, value_parser};
use jostle::World;
use jostle_tiled::Map;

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
        .arg(arg!(<MAP> "A Tiled map, in XML or JSON").value_parser(value_parser!(PathBuf)))
        .args(choosing::options())
        .arg(
            arg!(--svg <FILE> "Where the picture goes").value_parser(value_parser!(PathBuf)).default_value("level.svg"),
        )
        .arg(arg!(--"map-area" "Show the map's own area at its own size, to lay over Tiled's picture"))
        .arg(arg!(--list "Print every body, and where in the map it came from"))
}

fn run(matches: &ArgMatches, out: &mut impl Write, notes: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let path = |name| matches.get_one::<PathBuf>(name).expect("it is required or has a default");
    let map = Map::load(path("MAP"))?;
    let level = map.level(&choosing::choice(matches))?;
    for note in level.notes() {
        writeln!(notes, "note: {note}")?;
    }
    if level.pieces().is_empty() {
        return Err("nothing in the map is solid; choose layers with --layer or --whole-tiles".into());
    }
    let mut world = World::new();
    level.insert_into(&mut world)?;

    let mut picture = world.svg().y_down();
    if matches.get_flag("map-area") {
        let [min, max] = map.corners();
        picture = picture.view(min, max).pixels((max - min).max_element() as u32);
    }
    save(path("svg"), &picture.to_string())?;

    for layer in level.pieces().chunk_by(|a, b| a.layer() == b.layer()) {
        writeln!(out, "layer `{}`: {}", layer[0].layer(), bodies(layer.len()))?;
        for piece in layer.iter().filter(|_| matches.get_flag("list")) {
            let body = piece.body();
            let source = piece.source();
            let class = if piece.class().is_empty() { String::new() } else { format!(" ({})", piece.class()) };
            writeln!(out, "  {source}{class}: {:?} at {}, angle {}", body.shape(), body.position(), body.angle())?;
        }
    }
    Ok(writeln!(out, "drew {} in {}", bodies(world.len()), path("svg").display())?)
}

fn save(path: &Path, svg: &str) -> Result<(), String> {
    let is_tiled_file = |extension: &std::ffi::OsStr| {
        ["tmx", "tsx", "tx", "tmj", "tsj", "tj", "json"].iter().any(|x| extension.eq_ignore_ascii_case(x))
    };
    if path.extension().is_some_and(is_tiled_file) {
        return Err(format!("{} is a Tiled file; give --svg a name that ends in .svg", path.display()));
    }
    std::fs::write(path, svg).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn bodies(count: usize) -> String {
    format!("{count} {}", if count == 1 { "body" } else { "bodies" })
}
