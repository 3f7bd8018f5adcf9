//! The command-line options that choose what in a map is solid.

use clap::{Arg, ArgMatches, arg};
use jostle_tiled::Choice;

pub fn options() -> [Arg; 3] {
    let pair = |text: &str| {
        let (key, value) = text.split_once('=').ok_or("it must look like `bodyType=static`")?;
        Ok::<_, &str>((key.to_owned(), value.to_owned()))
    };
    [
        arg!(--layer <NAME> ... "A layer or group of objects, or of tiles with collision shapes [default: all]"),
        arg!(--"whole-tiles" <NAME> ... "A layer or group whose tiles are solid all over"),
        arg!(--where <"KEY=VALUE"> ... "Only objects with this name, class or custom property").value_parser(pair),
    ]
}

pub fn choice(matches: &ArgMatches) -> Choice {
    let choice = all::<String>(matches, "layer").fold(Choice::new(), Choice::with_layer);
    let choice = all::<String>(matches, "whole-tiles").fold(choice, Choice::with_whole_tiles);
    all::<(String, String)>(matches, "where").fold(choice, |choice, (key, value)| choice.with_objects_where(key, value))
}

fn all<'a, T: Clone + Send + Sync + 'static>(matches: &'a ArgMatches, name: &str) -> impl Iterator<Item = &'a T> {
    matches.get_many(name).into_iter().flatten()
}
