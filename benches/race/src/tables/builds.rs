//! Tables that compare builds, each of which runs as a process of its own.

use super::contacts::SLOWEST_TITLE;
use crate::Fallible;
use crate::builds::{Build, output};
use crate::heat::percentile;
use crate::markdown::{Table, geometric_mean, number, whole};
use jostle_scenes::Kind;
use std::path::Path;
use std::process::Command;

/// An odd number, so that one of them is the median.
const RUNS: usize = 3;

/// Returns the main race with every engine built for this machine's processor.
pub fn native() -> Fallible<String> {
    let printed = output(Command::new(Build::Native.make()?).args(["standard", "10000,100000"]))?;
    let (table, _) = printed.split_once(SLOWEST_TITLE).ok_or("the native build printed no table")?;
    print!("{table}");
    Ok(table.trim_end().to_owned() + "\n")
}

pub fn plain() -> Fallible<String> {
    let (optimized, plain) = (std::env::current_exe()?, Build::Plain.make()?);
    let mut table = Table::new(["scene", "bodies", "thin LTO", "plain release", "plain over LTO"]);
    let mut ratios = Vec::new();
    for &kind in Kind::STANDARD {
        let size = 10_000;
        let [optimized, plain] = compare([(&optimized, 1), (&plain, 1)], kind, size)?.map(|times| times.frame);
        ratios.push(plain / optimized);
        table.row([kind.to_string(), whole(size), number(optimized), number(plain), number(plain / optimized)]);
    }
    table.note(&format!("Geometric mean: {:.2}.", geometric_mean(&ratios)));
    Ok(table.finish())
}

pub fn threads() -> Fallible<String> {
    let (serial, parallel) = (std::env::current_exe()?, Build::Parallel.make()?);
    let titles = ["scene", "bodies", "feature off", "1 thread", "2 threads", "gain in the frame", "gain in `step`"];
    let mut table = Table::new(titles);
    let (discs, mixed) = (Kind::Discs, Kind::Mixed);
    for (kind, size) in [(discs, 1000), (discs, 10_000), (discs, 100_000), (mixed, 100_000), (discs, 1_000_000)] {
        let [off, one, two] = compare([(&serial, 1), (&parallel, 1), (&parallel, 2)], kind, size)?;
        // Over the faster serial run, so that the feature's own overhead cannot pass for a gain.
        let gains = [off.frame.min(one.frame) / two.frame, off.step.min(one.step) / two.step];
        let cells = [off.frame, one.frame, two.frame].into_iter().chain(gains).map(number);
        table.row([kind.to_string(), whole(size)].into_iter().chain(cells));
    }
    Ok(table.finish())
}

/// Nanoseconds per body.
struct Times {
    frame: f64,
    step: f64,
}

/// Runs each program on its number of threads, in turns, and returns the medians.
fn compare<const N: usize>(programs: [(&Path, usize); N], kind: Kind, size: usize) -> Fallible<[Times; N]> {
    let mut runs = [(); N].map(|()| (Vec::new(), Vec::new()));
    let mut answers = Vec::new();
    for _ in 0..RUNS {
        for ((program, threads), (frames, steps)) in programs.iter().zip(&mut runs) {
            let mut command = Command::new(program);
            command.args(["alone", kind.name(), &size.to_string()]).env("RAYON_NUM_THREADS", threads.to_string());
            let line = output(&mut command)?;
            let [frame, step, answer] = line.trim().splitn(3, ' ').collect::<Vec<_>>()[..] else {
                return Err(format!("{command:?} printed {line:?}").into());
            };
            frames.push(frame.parse()?);
            steps.push(step.parse()?);
            answers.push(answer.to_owned());
        }
    }
    answers.dedup();
    if answers.len() > 1 {
        return Err(format!("builds disagree on {kind} at {size} bodies: {answers:?}").into());
    }
    Ok(runs
        .map(|(mut frames, mut steps)| Times { frame: percentile(&mut frames, 50), step: percentile(&mut steps, 50) }))
}
