//! Times collision engines side by side on the same frames, and checks that they agree.

mod bouncing;
mod builds;
mod bullets;
mod contacts;
mod engine;
mod heap;
mod heat;
mod markdown;
mod pairs;
mod plot;
mod profile;
mod queries;
mod report;
mod tables;
mod trial;
mod versus;

use builds::Build;
use jostle::{BroadPhase, World};
use jostle_scenes::Kind;
use profile::Profile;
use report::{SECTIONS, Section};
use std::process::ExitCode;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
race [SCENES [SIZES [ENGINES]]]     mean and 99th-percentile frames, in nanoseconds per body
race stages [SCENES [SIZES [sap]]]  jostle's time per stage
race alone SCENE SIZE               jostle's frame and step, and what it found
race show SECTIONS                  measure sections of the report, and print them
race report [SECTIONS]              measure sections, and write them to docs/performance.md
race build                          make the other builds that a report runs

Each plural is a comma-separated list, or `all`. SCENES also takes `standard`, the default, and `extra`.";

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
            let (scenes, engines, sections) = (scenes.join(" "), engine_names().join(" "), section_names().join(" "));
            println!("{USAGE}\n\nscenes: {scenes}\nengines: {engines}\nsections: {sections}");
        }
        ["stages", ref rest @ ..] if matches!(rest, [] | [_] | [_, _] | [_, _, "sap"]) => {
            let broad_phase = if rest.len() == 3 { BroadPhase::SweepAndPrune } else { BroadPhase::Grid };
            tables::stages::table(&kinds(rest.first())?, &sizes(rest.get(1))?, broad_phase);
        }
        ["alone", kind, count] => {
            let size = size(count)?;
            let profile = Profile::measure(World::builder(), kind.parse()?, size);
            let [frame, step] = [profile.frame(), profile.step].map(|seconds| seconds * 1e9 / size as f64);
            println!("{frame:.3} {step:.3} {:?}", profile.tally);
        }
        ["show", names] => sections(Some(&names))?.iter().try_for_each(|(_, measure)| measure().map(drop))?,
        ["report", ref rest @ ..] if rest.len() <= 1 => report::write(&sections(rest.first())?)?,
        ["build"] => Build::ALL.iter().try_for_each(|build| build.make().map(drop))?,
        ["stages" | "alone" | "show" | "report" | "build", ..] | [_, _, _, _, ..] => {
            return Err(format!("cannot read the arguments `{}`\n\n{USAGE}", args.join(" ")).into());
        }
        _ => {
            let (kinds, sizes) = (kinds(args.first())?, sizes(args.get(1))?);
            let entries = contacts::entries(Some(&choose(args.get(2), "engine", engine_names())?));
            let (results, _) = tables::contacts::race(&kinds, &sizes, &entries);
            println!("{}\n", tables::contacts::SLOWEST_TITLE);
            results.slowest(&sizes);
        }
    }
    Ok(())
}

fn kinds(list: Option<&&str>) -> Fallible<Vec<Kind>> {
    let mut kinds = Vec::new();
    for name in list.unwrap_or(&"standard").split(',') {
        match name {
            "all" => kinds.extend(Kind::ALL),
            "standard" => kinds.extend(Kind::STANDARD),
            "extra" => kinds.extend(Kind::EXTRA),
            _ => kinds.push(name.parse()?),
        }
    }
    Ok(kinds)
}

fn sizes(list: Option<&&str>) -> Fallible<Vec<usize>> {
    list.filter(|list| **list != "all").unwrap_or(&"1000,10000,100000").split(',').map(size).collect()
}

fn size(text: &str) -> Fallible<usize> {
    Ok(text.parse().ok().filter(|&size| size > 0).ok_or(format!("`{text}` is not a positive number of bodies"))?)
}

fn engine_names() -> Vec<&'static str> {
    contacts::names(&contacts::entries(None))
}

fn section_names() -> Vec<&'static str> {
    SECTIONS.iter().map(|section| section.0).collect()
}

fn sections(list: Option<&&str>) -> Fallible<Vec<Section>> {
    let names = choose(list, "section", section_names())?;
    Ok(SECTIONS.iter().filter(|section| names.contains(&section.0)).copied().collect())
}

/// Returns the names in a comma-separated list, each of which must be `known`.
fn choose<'a>(list: Option<&&'a str>, what: &str, known: Vec<&'a str>) -> Fallible<Vec<&'a str>> {
    let Some(list) = list.filter(|list| **list != "all") else { return Ok(known) };
    match list.split(',').find(|name| !known.contains(name)) {
        Some(name) => Err(format!("no {what} is named `{name}`; choose from {}", known.join(", ")).into()),
        None => Ok(list.split(',').collect()),
    }
}
