//! The command-line options that choose what in a map is solid.

use clap::{Arg, ArgMatches, arg};

use crate::tmx::Choice;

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
    Choice {
        layers: all(matches, "layer"),
        whole_tiles: all(matches, "whole-tiles"),
        objects_with: all(matches, "where"),
    }
}

fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    matches.get_many(name).into_iter().flatten().cloned().collect()
}
