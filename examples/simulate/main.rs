//! Steps a scene without a display, and prints what it found and how long that took.

mod options;
mod simulation;
mod totals;

use options::Options;
use simulation::Simulation;
use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;
use totals::Totals;

/// Lines of progress in a run.
const LINES: u64 = 10;

fn main() -> ExitCode {
    match run(&Options::from_command_line()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has seen enough.
        Err(error)
            if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let mut simulation = Simulation::new(options)?;
    let mut out = io::stdout().lock();
    writeln!(out, "{options}")?;
    if cfg!(debug_assertions) {
        writeln!(out, "This is a debug build: add --release for times that mean something.")?;
    }
    writeln!(out, "\nMeans per step:\n{:>8}{}", "step", Totals::TITLES)?;

    let (mut recent, mut all) = (Totals::default(), Totals::default());
    for step in 1..=options.steps {
        simulation.advance_scene();
        let start = Instant::now();
        let frame = simulation.step()?;
        let time = start.elapsed();
        recent.add(&frame, time);
        all.add(&frame, time);
        if step % options.steps.div_ceil(LINES) == 0 || step == options.steps {
            writeln!(out, "{step:>8}{}", std::mem::take(&mut recent))?;
        }
    }
    writeln!(out, "{:>8}{all}", "all")?;
    writeln!(out, "\n{:.1} ns per body per step", all.seconds_per_step() * 1e9 / options.bodies as f64)?;
    if let Some(path) = &options.svg {
        let picture = simulation.world().svg().to_string();
        std::fs::write(path, picture).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        writeln!(out, "drew the last step in {}", path.display())?;
    }
    Ok(())
}
