//! Tables that compare builds.

use crate::Fallible;
use crate::builds::Build;
use crate::duel::{self, Score, Side};
use crate::engine::{Slack, Tally};
use crate::markdown::{Ratios, Table, number, whole};
use jostle_scenes::Kind;
use std::process::Command;

/// Prints the working tree's gain over an earlier commit, which always sets positions one by one.
///
/// With `threads`, both have the `parallel` feature.
pub fn against(commit: &str, kinds: &[Kind], sizes: &[usize], engine: &str, threads: Option<usize>) -> Fallible<()> {
    let [old, new] = match threads {
        None => [Build::Serial.make_at(commit)?, std::env::current_exe()?],
        Some(_) => [Build::Parallel.make_at(commit)?, Build::Parallel.make()?],
    };
    let threads = threads.unwrap_or(1);
    let sides = [Side { program: &old, engine: "jostle", threads }, Side { program: &new, engine, threads }];
    gains([commit, "now"], sides, kinds, sizes)
}

/// Prints what the race's release settings gain over Cargo's own.
pub fn plain(sizes: &[usize]) -> Fallible<()> {
    let programs = [Build::Plain.make()?, std::env::current_exe()?];
    let sides = programs.each_ref().map(|program| Side { program, engine: "jostle", threads: 1 });
    gains(["plain", "thin LTO"], sides, Kind::ALL, sizes)
}

/// Prints the main race with every engine built for this machine's processor.
pub fn native(sizes: &[usize]) -> Fallible<()> {
    let sizes: Vec<_> = sizes.iter().map(usize::to_string).collect();
    let status = Command::new(Build::Native.make()?).args(["all", &sizes.join(",")]).status()?;
    status.success().then_some(()).ok_or(format!("the native build failed with {status}").into())
}

/// Returns the frames of `discs`, set from a slice, on one thread and on two.
pub fn threads(sizes: &[usize]) -> Fallible<String> {
    let program = &Build::Parallel.make()?;
    let mut table = Table::new(["bodies", "1 thread", "2 threads", "gain", "99th on 2", "bytes a body"]);
    for &size in sizes {
        let sides = [1, 2].map(|threads| Side { program, engine: "jostle-slice", threads });
        let [one, two] = duel::run(sides, Kind::Discs, size)?;
        check([&one, &two], |a, b| a == b)?;
        let bytes = one.bytes.max(two.bytes) as f64 / size as f64;
        let cells = [one.mean * 1e3, two.mean * 1e3, one.mean / two.mean, two.p99 * 1e3, bytes];
        table.row([whole(size)].into_iter().chain(cells.map(number)));
    }
    Ok(table.finish())
}

/// Prints both sides' nanoseconds and bytes per body, and how many times as fast the second side is.
fn gains([old, new]: [&str; 2], sides: [Side; 2], kinds: &[Kind], sizes: &[usize]) -> Fallible<()> {
    let both = |what: &str| [old, new].map(|side| format!("{what}, {side}"));
    let titles = [
        &["scene".into(), "bodies".into()],
        &both("mean")[..],
        &["gain".into()],
        &both("99th"),
        &["gain".into()],
        &both("bytes"),
    ];
    let mut table = Table::new(titles.concat());
    let mut means = Ratios::new();
    let mut slowest = Ratios::new();
    for &kind in kinds {
        for &size in sizes {
            let [old, new] = duel::run(sides, kind, size)?;
            check([&old, &new], |old, new| Slack::ROUNDING.allows(new, old))?;
            let times = |old: f64, new: f64| [old * 1e9 / size as f64, new * 1e9 / size as f64, old / new];
            let bytes = [old.bytes, new.bytes].map(|bytes| bytes as f64 / size as f64);
            let cells = [&times(old.mean, new.mean)[..], &times(old.p99, new.p99), &bytes].concat();
            table.row([kind.to_string(), whole(size)].into_iter().chain(cells.into_iter().map(number)));
            let case = format!("{kind}, {}", whole(size));
            means.push((case.clone(), old.mean / new.mean));
            slowest.push((case, old.p99 / new.p99));
        }
    }
    table.summary("Gain in the mean frame", &means);
    table.summary("Gain in the 99th-percentile frame", &slowest);
    table.finish();
    Ok(())
}

fn check([a, b]: [&Score; 2], agree: impl Fn(Tally, Tally) -> bool) -> Fallible<()> {
    match a.tallies.iter().zip(&b.tallies).enumerate().find(|(_, (a, b))| !agree(**a, **b)) {
        Some((frame, (a, b))) => Err(format!("frame {frame}: one side found {a:?}, and the other {b:?}").into()),
        None => Ok(()),
    }
}
