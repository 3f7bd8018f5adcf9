//! Times collision engines side by side on the same frames, and checks that they agree.

mod bouncing;
mod builds;
mod bullets;
mod contacts;
mod duel;
mod engine;
mod heap;
mod heat;
mod markdown;
#[cfg(not(feature = "earlier-commit"))]
mod movers;
mod pairs;
mod plot;
mod profile;
mod queries;
mod report;
#[cfg(feature = "peers")]
mod rigid;
#[cfg(not(feature = "earlier-commit"))]
mod simulations;
mod tables;
mod trial;
mod versus;

use builds::Build;
use jostle::BroadPhase;
use jostle_scenes::Kind;
use report::{LARGE, REPORTED, Section, UNREPORTED};
use std::process::ExitCode;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
race [SCENES [SIZES [ENGINES]]]     mean and 99th-percentile frames, in nanoseconds per body
race against COMMIT [SCENES [SIZES [ENGINE [THREADS]]]]
                                    the working tree's gain over an earlier commit
race stages [SCENES [SIZES [sap]]]  jostle's time per stage
race show SECTIONS [SIZES]          measure sections, and print them
race report [SECTIONS]              measure sections, and write them to docs/performance.md
race build [COMMIT [parallel]]      make ahead of time what a report runs, or what `against` does

Each plural is a comma-separated list, or `all`. SIZES is 10000,100000 unless it is given.";

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match run(&args.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("race: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: &[&str]) -> Fallible<()> {
    match *args {
        ["-h" | "--help", ..] => {
            let scenes: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
            println!("{USAGE}\n\nscenes: {}\nengines: {}", scenes.join(" "), engine_names().join(" "));
            println!("sections: {}\nonly to show: {}", names(REPORTED).join(" "), names(UNREPORTED).join(" "));
        }
        ["stages", ref rest @ ..] if matches!(rest, [] | [_] | [_, _] | [_, _, "sap"]) => {
            let broad_phase = if rest.len() == 3 { BroadPhase::SweepAndPrune } else { BroadPhase::Grid };
            tables::stages::table(&kinds(rest.first())?, &sizes(rest.get(1))?, broad_phase);
        }
        ["against", commit, ref rest @ ..] if rest.len() <= 4 => {
            let engine = rest.get(2).unwrap_or(&"jostle");
            let threads = rest.get(3).map(|text| positive(text)).transpose()?;
            tables::builds::against(commit, &kinds(rest.first())?, &sizes(rest.get(1))?, engine, threads)?;
        }
        ["serve", engine, kind, size] => duel::serve(engine, kind.parse()?, positive(size)?)?,
        ["show", names, ref rest @ ..] if rest.len() <= 1 => {
            for section in sections(Some(&names), &[REPORTED, UNREPORTED].concat())? {
                (section.measure)(&if rest.is_empty() { section.sizes.to_vec() } else { sizes(rest.first())? })?;
            }
        }
        ["report", ref rest @ ..] if rest.len() <= 1 => report::write(&sections(rest.first(), REPORTED)?)?,
        ["build"] => drop(Build::Parallel.make()?),
        ["build", commit] => drop(Build::Serial.make_at(commit)?),
        ["build", commit, "parallel"] => drop([Build::Parallel.make_at(commit)?, Build::Parallel.make()?]),
        ["against" | "serve" | "stages" | "show" | "report" | "build", ..] | [_, _, _, _, ..] => {
            return Err(format!("cannot read the arguments `{}`\n\n{USAGE}", args.join(" ")).into());
        }
        _ => {
            let (kinds, sizes) = (kinds(args.first())?, sizes(args.get(1))?);
            let entries = contacts::entries(Some(&choose(args.get(2), "engine", engine_names())?));
            tables::contacts::race(&kinds, &sizes, &entries).print_slowest();
        }
    }
    Ok(())
}

fn kinds(list: Option<&&str>) -> Fallible<Vec<Kind>> {
    let Some(list) = list.filter(|list| **list != "all") else { return Ok(Kind::ALL.to_vec()) };
    Ok(list.split(',').map(str::parse).collect::<Result<_, _>>()?)
}

fn sizes(list: Option<&&str>) -> Fallible<Vec<usize>> {
    let Some(list) = list.filter(|list| **list != "all") else { return Ok(LARGE.to_vec()) };
    list.split(',').map(positive).collect()
}

fn positive(text: &str) -> Fallible<usize> {
    Ok(text.parse().ok().filter(|&number| number > 0).ok_or(format!("`{text}` is not a positive whole number"))?)
}

fn engine_names() -> Vec<&'static str> {
    contacts::names(&contacts::entries(None))
}

fn names(sections: &[Section]) -> Vec<&'static str> {
    sections.iter().map(|section| section.name).collect()
}

fn sections(list: Option<&&str>, known: &[Section]) -> Fallible<Vec<Section>> {
    let names = choose(list, "section", names(known))?;
    Ok(known.iter().filter(|section| names.contains(&section.name)).copied().collect())
}

/// Returns the names in a comma-separated list, each of which must be `known`.
fn choose<'a>(list: Option<&&'a str>, what: &str, known: Vec<&'a str>) -> Fallible<Vec<&'a str>> {
    let Some(list) = list.filter(|list| **list != "all") else { return Ok(known) };
    match list.split(',').find(|name| !known.contains(name)) {
        Some(name) => Err(format!("no {what} is named `{name}`; choose from {}", known.join(", ")).into()),
        None => Ok(list.split(',').collect()),
    }
}
