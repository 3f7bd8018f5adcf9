//! The sections of `docs/performance.md`, and how they get there.

use crate::builds::{PACKAGE, output};
use crate::{Fallible, bouncing, bullets, contacts, pairs, queries, tables};
use jostle_scenes::Kind;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// The sizes that the headline is taken over.
pub const LARGE: &[usize] = &[10_000, 100_000];

#[derive(Clone, Copy)]
pub struct Section {
    pub name: &'static str,
    /// The numbers of bodies that a report gives it.
    pub sizes: &'static [usize],
    /// Prints what it measures, and returns what goes on the page.
    pub measure: fn(&[usize]) -> Fallible<Piece>,
}

pub enum Piece {
    /// Text for between the page's `<!-- begin NAME -->` and `<!-- end NAME -->`, with the section's name.
    Block(String),
    /// A whole file beside the page.
    File(&'static str, String),
    /// Nothing: the section is only printed.
    None,
}

const fn section(name: &'static str, sizes: &'static [usize], measure: fn(&[usize]) -> Fallible<Piece>) -> Section {
    Section { name, sizes, measure }
}

/// The sections of the page.
pub const REPORTED: &[Section] = &[
    section("machine", &[], |_| machine().map(Piece::Block)),
    section("scenes", &[], |_| Ok(Piece::Block(scenes()))),
    section("contacts", LARGE, |sizes| {
        Ok(Piece::Block(tables::contacts::race(Kind::ALL, sizes, &contacts::reported(&[])).digest("jostle")))
    }),
    section("slices", LARGE, |sizes| {
        let kinds = [Kind::Discs, Kind::Clusters, Kind::Corridor];
        let mut entries = contacts::reported(&["jostle-slice"]);
        entries.retain(|entry| entry.name != "jostle");
        Ok(Piece::Block(tables::contacts::race(&kinds, sizes, &entries).digest("jostle-slice")))
    }),
    section("scaling", &tables::scaling::SIZES, |sizes| Ok(Piece::File("scaling.svg", tables::scaling::plot(sizes)))),
    section("threads", &[100_000, 1_000_000], |sizes| tables::builds::threads(sizes).map(Piece::Block)),
    section("memory", &[100_000], |sizes| Ok(Piece::Block(tables::memory::table(sizes)))),
    #[cfg(feature = "peers")]
    section("rigid", &[], |sizes| Ok(Piece::Block(crate::rigid::table(sizes)))),
    #[cfg(feature = "peers")]
    section("joints", &[], |sizes| Ok(Piece::Block(crate::rigid::joints_table(sizes)))),
    section("bouncing", &[10_000], |sizes| Ok(Piece::Block(bouncing::table(sizes)))),
    section("queries", LARGE, |sizes| Ok(Piece::Block(queries::batch(sizes)))),
    #[cfg(not(feature = "earlier-commit"))]
    section("neighbors", &[10_000], |sizes| Ok(Piece::Block(crate::simulations::neighbors::table(sizes)))),
    #[cfg(not(feature = "earlier-commit"))]
    section("fans", &[10_000], |sizes| Ok(Piece::Block(crate::simulations::fans::table(sizes)))),
    #[cfg(not(feature = "earlier-commit"))]
    section("worlds", &[4096], |counts| Ok(Piece::Block(crate::simulations::small_worlds::table(counts)))),
    #[cfg(not(feature = "earlier-commit"))]
    section("wrapping", &[1000, 10_000], |sizes| Ok(Piece::Block(crate::simulations::wrapping::table(sizes)))),
    section("bullets", LARGE, |sizes| Ok(Piece::Block(bullets::table(sizes)))),
    #[cfg(not(feature = "earlier-commit"))]
    section("movers", &[1000], |sizes| Ok(Piece::Block(crate::movers::table(sizes)))),
    section("pairs", &[], |_| Ok(Piece::Block(pairs::race()))),
];

/// The sections that are only ever printed.
pub const UNREPORTED: &[Section] = &[
    section("moves", &[100_000], |sizes| {
        queries::interleaved(sizes);
        Ok(Piece::None)
    }),
    section("plain", &[10_000], |sizes| tables::builds::plain(sizes).map(|()| Piece::None)),
    section("native", LARGE, |sizes| tables::builds::native(sizes).map(|()| Piece::None)),
];

fn scenes() -> String {
    let rows: String = Kind::ALL.iter().map(|kind| format!("| {kind} | {} |\n", kind.about())).collect();
    let text = format!("| scene | contents |\n|---|---|\n{rows}");
    println!("{text}");
    text
}

fn machine() -> Fallible<String> {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    let (model, cores) = (model.unwrap_or("unknown processor"), std::thread::available_parallelism()?);
    let (arch, os) = (std::env::consts::ARCH, std::env::consts::OS);
    let rustc = output(Command::new("rustc").arg("--version"))?;
    let lock = include_str!("../Cargo.lock");
    let version = |name: &str| {
        let (_, rest) = lock.split_once(&format!("name = \"{name}\""))?;
        Some(format!("{name} {}", rest.split('"').nth(1)?))
    };
    let peers =
        ["parry2d", "kiddo", "obvhs", "broccoli", "static_aabb2d_index", "flat_spatial", "boxdd-sys", "rapier2d"];
    let peers = peers.into_iter().filter_map(version).collect::<Vec<_>>().join(", ");
    let text =
        format!("- Machine: {model}, {cores} cores, {arch} {os}.\n- Compiler: {}.\n- Peers: {peers}.\n", rustc.trim());
    println!("{text}");
    Ok(text)
}

/// Measures the sections, and writes each as soon as it is done, so that a failure loses no earlier one.
pub fn write(sections: &[Section]) -> Fallible<()> {
    if !cfg!(feature = "peers") {
        return Err("a report needs the peers: build with the default features".into());
    }
    for Section { name, sizes, measure } in sections {
        let start = Instant::now();
        match measure(sizes)? {
            Piece::Block(text) => {
                let page = docs("performance.md");
                fs::write(&page, splice(&fs::read_to_string(&page)?, name, &text)?)?;
            }
            Piece::File(file, text) => fs::write(docs(file), text)?,
            Piece::None => {}
        }
        println!("wrote `{name}` in {:.0} s\n", start.elapsed().as_secs_f64());
    }
    Ok(())
}

fn docs(file: &str) -> PathBuf {
    Path::new(PACKAGE).join("../../docs").join(file)
}

fn splice(page: &str, marker: &str, text: &str) -> Fallible<String> {
    let (begin, end) = (format!("<!-- begin {marker} -->"), format!("<!-- end {marker} -->"));
    let (before, rest) = page.split_once(&begin).ok_or(format!("the page lacks `{begin}`"))?;
    let (_, after) = rest.split_once(&end).ok_or(format!("the page lacks `{end}`"))?;
    Ok(format!("{before}{begin}\n\n{text}\n{end}{after}"))
}
