//! Races builds of jostle against each other, each as a process of its own that runs a few frames when asked.
//!
//! A scene's frames are the same work in every pass, and a busy machine can only add time. So each frame counts with its
//! least time over the passes, and a slow frame that remains is the engine's own.

use crate::contacts::{self, scene};
use crate::engine::{OUR_BATCH, Tally};
use crate::heat::percentile;
use crate::{Fallible, heap};
use jostle_scenes::Kind;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

/// The first frame and a batch.
const WARM_UP: usize = 1 + OUR_BATCH;
/// The most frames in a turn: short enough that a drifting machine slows all alike.
const TURN: usize = 16;

/// A build, and how it is run.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub program: &'a Path,
    pub engine: &'a str,
    pub threads: usize,
}

pub struct Score {
    /// Seconds a frame.
    pub mean: f64,
    pub p99: f64,
    /// The most heap that it held at once.
    pub bytes: usize,
    /// Of every frame, timed or not.
    pub tallies: Vec<Tally>,
}

/// Runs the sides in turns over the same frames.
pub fn run<const N: usize>(sides: [Side; N], kind: Kind, size: usize) -> Fallible<[Score; N]> {
    // The larger a frame, the less an interruption shows in it, and the fewer there is time for.
    let (passes, batches) = match size {
        ..=30_000 => (5, 4),
        30_001..=300_000 => (2, 3),
        _ => (1, 1),
    };
    let frames = WARM_UP + batches * OUR_BATCH;
    let mut logs =
        sides.map(|_| Log { seconds: vec![f64::INFINITY; frames], tallies: vec![Tally::default(); frames], bytes: 0 });
    for pass in 0..passes {
        let mut processes = sides.iter().map(|side| Process::start(side, kind, size)).collect::<Fallible<Vec<_>>>()?;
        // A turn's first frame finds the caches cold, so each pass starts its turns on other frames.
        let mut turn = 0..TURN - pass;
        while !turn.is_empty() {
            for (process, log) in processes.iter_mut().zip(&mut logs) {
                process.run(turn.start, turn.len(), log)?;
            }
            turn = turn.end..frames.min(turn.end + TURN);
        }
    }
    Ok(logs.map(|Log { mut seconds, tallies, bytes }| {
        let timed = &mut seconds[WARM_UP..];
        Score { mean: timed.iter().sum::<f64>() / timed.len() as f64, p99: percentile(timed, 99), bytes, tallies }
    }))
}

/// The other end of [`Process`]: for each number on the standard input, runs that many frames and prints a line for each.
pub fn serve(engine: &str, kind: Kind, size: usize) -> Fallible<()> {
    let entries = contacts::entries(Some(&[engine]));
    let entry = entries.first().ok_or(format!("this build has no engine named `{engine}`"))?;
    let mut scene = scene(kind, size);
    // The scene's lists of changes grow on its first frame, and are not the engine's.
    scene.advance();
    let serve = || {
        let mut engine = (entry.start)(&scene).ok_or(format!("`{engine}` does not suit `{kind}`"))?;
        println!("ready");
        for request in std::io::stdin().lines() {
            let mut reply = String::new();
            for _ in 0..request?.parse()? {
                scene.advance();
                let start = Instant::now();
                let Tally { count, sum } = engine.frame(&scene);
                let seconds = start.elapsed().as_secs_f64();
                reply += &format!("{seconds} {count} {sum} {}\n", heap::peak_so_far());
            }
            print!("{reply}");
        }
        Ok(())
    };
    heap::peak(serve).0
}

struct Log {
    seconds: Vec<f64>,
    tallies: Vec<Tally>,
    bytes: usize,
}

struct Process {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Process {
    /// Returns once the world is built, so that no side is timed while another builds its own.
    fn start(side: &Side, kind: Kind, size: usize) -> Fallible<Self> {
        let mut command = Command::new(side.program);
        command.args(["serve", side.engine, kind.name(), &size.to_string()]);
        command.env("RAYON_NUM_THREADS", side.threads.to_string()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(|error| format!("cannot run {command:?}: {error}"))?;
        let mut process = Self { replies: BufReader::new(child.stdout.take().expect("it is piped")), child };
        process.reply()?;
        Ok(process)
    }

    fn run(&mut self, first: usize, frames: usize, log: &mut Log) -> Fallible<()> {
        writeln!(self.child.stdin.as_ref().expect("it is piped"), "{frames}")?;
        for frame in first..first + frames {
            let line = self.reply()?;
            let [seconds, count, sum, bytes] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                return Err(format!("cannot read another build's reply {line:?}").into());
            };
            log.seconds[frame] = log.seconds[frame].min(seconds.parse()?);
            log.tallies[frame] = Tally { count: count.parse()?, sum: sum.parse()? };
            log.bytes = log.bytes.max(bytes.parse()?);
        }
        Ok(())
    }

    fn reply(&mut self) -> Fallible<String> {
        let mut line = String::new();
        if self.replies.read_line(&mut line)? == 0 {
            return Err("another build stopped early".into());
        }
        Ok(line)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.child.wait();
    }
}
