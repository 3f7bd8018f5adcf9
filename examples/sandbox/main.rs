//! A window in which to watch scenes, poke at them, and play a level.

mod camera;
#[path = "../level/choosing.rs"]
mod choosing;
mod input;
mod paint;
mod panel;
mod sandbox;
mod scenes;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{ArgMatches, Command, arg, value_parser};
use jostle_tiled::Map;
use macroquad::window::{Conf, next_frame};

use input::Pointer;
use sandbox::{MAX_BODIES, Sandbox};
use scenes::{Course, Pick};

fn main() -> ExitCode {
    let started = start(&command().get_matches()).and_then(|sandbox| {
        if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
            return Err("the sandbox needs a display, and DISPLAY is not set; `simulate` and `level` need none".into());
        }
        let window = Conf {
            window_title: "jostle sandbox".into(),
            window_width: 960,
            window_height: 600,
            sample_count: 4,
            ..Conf::default()
        };
        macroquad::Window::from_config(window, show(sandbox));
        Ok(())
    });
    started.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

async fn show(mut sandbox: Sandbox) {
    let mut pointer = Pointer::default();
    while !input::wants_to_quit() {
        sandbox.camera.set_area(panel::free_area());
        pointer.read(&mut sandbox);
        sandbox.pass_time(macroquad::time::get_frame_time(), input::controls());
        paint::scene(&sandbox);
        for action in panel::show(&sandbox).into_iter().chain(input::actions()) {
            sandbox.act(action);
        }
        next_frame().await;
    }
}

fn command() -> Command {
    Command::new("sandbox")
        .about("Shows scenes in a window, and plays Tiled maps")
        .arg(arg!([MAP] "A Tiled map for the platformer scene").value_parser(value_parser!(PathBuf)))
        .args(choosing::options())
        .arg(arg!(--"top-down" "Play the map from above, without gravity"))
        .arg(
            arg!(--scene <NAME> "The first scene [default: mixed, or platformer if there is a map]")
                .value_parser(PossibleValuesParser::new(Pick::all().map(Pick::name))),
        )
        .arg(
            arg!(--bodies <COUNT> "How many bodies")
                .value_parser(value_parser!(u32).range(1..=MAX_BODIES as i64))
                .default_value("1000"),
        )
}

fn start(matches: &ArgMatches) -> Result<Sandbox, Box<dyn Error>> {
    let path = matches.get_one::<PathBuf>("MAP");
    let map = path.map_or_else(Course::sample_map, Map::load)?;
    let course = Course::new(&map, &choosing::choice(matches), matches.get_flag("top-down"))?;
    course.notes().iter().for_each(|note| eprintln!("note: {note}"));

    let fallback = if path.is_some() { "platformer" } else { "mixed" };
    let name = matches.get_one::<String>("scene").map_or(fallback, String::as_str);
    let pick = Pick::all().find(|pick| pick.name() == name).expect("only a scene's name is accepted");
    let count = *matches.get_one::<u32>("bodies").expect("it has a default");
    Ok(Sandbox::new(pick, count as usize, course)?)
}
