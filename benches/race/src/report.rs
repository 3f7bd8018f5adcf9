//! The sections of `docs/performance.md`, and how they get there.

use crate::builds::{PACKAGE, output};
use crate::{Fallible, bouncing, bullets, contacts, pairs, queries, tables};
use jostle::BroadPhase;
use jostle_scenes::Kind;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const SIZES: [usize; 3] = [1000, 10_000, 100_000];
const LARGE: &[usize] = SIZES.split_at(1).1;

/// A name, and what measures it.
pub type Section = (&'static str, fn() -> Fallible<Vec<Piece>>);

pub enum Piece {
    /// Text for between the page's `<!-- begin NAME -->` and `<!-- end NAME -->`.
    Block(String, String),
    /// A whole file beside the page.
    File(&'static str, String),
}

pub const SECTIONS: &[Section] = &[
    ("machine", || block("machine", machine()?)),
    ("scenes", || block("scenes", scenes())),
    ("standard", || Ok(main_race("standard", Kind::STANDARD, &SIZES))),
    ("extra", || Ok(main_race("extra", Kind::EXTRA, LARGE))),
    ("scaling", || {
        let (table, plot) = tables::scaling::table_and_plot();
        Ok(vec![Piece::Block("scaling".into(), table), Piece::File("scaling.svg", plot)])
    }),
    ("stages", || block("stages", tables::stages::table(Kind::STANDARD, LARGE, BroadPhase::Grid))),
    ("memory", || block("memory", tables::memory::table())),
    ("threads", || block("threads", tables::builds::threads()?)),
    ("plain", || block("plain", tables::builds::plain()?)),
    ("queries", || block("queries", queries::batch())),
    ("moves", || block("moves", queries::interleaved())),
    ("pairs", || block("pairs", pairs::table())),
    ("bullets", || block("bullets", bullets::table())),
    ("bouncing", || block("bouncing", bouncing::table())),
    ("native", || block("native", tables::builds::native()?)),
];

fn block(name: &str, text: String) -> Fallible<Vec<Piece>> {
    Ok(vec![Piece::Block(name.into(), text)])
}

fn main_race(name: &str, kinds: &[Kind], sizes: &[usize]) -> Vec<Piece> {
    let (results, means) = tables::contacts::race(kinds, sizes, &contacts::entries(None));
    vec![Piece::Block(name.into(), means), Piece::Block(format!("{name}-slowest"), results.slowest(LARGE))]
}

fn scenes() -> String {
    let mut text = String::from("| scene | set | contents |\n|---|---|---|\n");
    for (set, kinds) in [("standard", Kind::STANDARD), ("extra", Kind::EXTRA)] {
        text.extend(kinds.iter().map(|kind| format!("| {kind} | {set} | {} |\n", kind.about())));
    }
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
    let peers = ["broccoli", "parry2d", "static_aabb2d_index", "flat_spatial", "boxdd-sys", "rapier2d"];
    let peers = peers.into_iter().filter_map(version).collect::<Vec<_>>().join(", ");
    Ok(format!("- Machine: {model}, {cores} cores, {arch} {os}.\n- Compiler: {}.\n- Peers: {peers}.\n", rustc.trim()))
}

/// Measures the sections, and writes each as soon as it is done, so that a failure loses no earlier one.
pub fn write(sections: &[Section]) -> Fallible<()> {
    if !cfg!(feature = "peers") {
        return Err("a report needs the peers: build with the default features".into());
    }
    for (name, measure) in sections {
        let start = Instant::now();
        for piece in measure()? {
            match piece {
                Piece::File(file, text) => fs::write(docs(file), text)?,
                Piece::Block(marker, text) => {
                    let page = docs("performance.md");
                    fs::write(&page, splice(&fs::read_to_string(&page)?, &marker, &text)?)?;
                }
            }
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
