//! Measures the pressure of a periodic gas of hard discs, and plots it against Henderson's equation of state.

mod gas;
mod plot;

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, Command, arg, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use gas::{Gas, SETTLING_STEPS, henderson};

const FRACTIONS: [f64; 10] = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5];
/// A run is cut into this many, and their spread gives its standard error.
const BLOCKS: u64 = 10;

/// The compressibility factor at one area fraction.
struct Sample {
    fraction: f64,
    z: f64,
    standard_error: f64,
    energy_kept: f64,
}

impl Sample {
    fn percent_off(&self) -> f64 {
        100.0 * (self.z / henderson(self.fraction) - 1.0)
    }

    fn percent_error(&self) -> f64 {
        100.0 * self.standard_error / henderson(self.fraction)
    }
}

fn main() -> ExitCode {
    let outcome = run(&command().get_matches());
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn command() -> Command {
    Command::new("gas").about("Measures the pressure of hard discs, against Henderson's equation").args([
        arg!(--columns <COUNT> "How many discs along each side")
            .value_parser(value_parser!(u32).range(3..=1000))
            .default_value("16"),
        arg!(--steps <COUNT> "How many steps to measure over, at each density")
            .value_parser(value_parser!(u32).range(BLOCKS as i64..))
            .default_value("50000"),
        arg!(--seed <NUMBER> "Which random velocities").value_parser(value_parser!(u64)).default_value("1"),
        arg!(--svg <FILE> "Where to write the plot").value_parser(value_parser!(PathBuf)).default_value("gas.svg"),
    ])
}

fn run(matches: &ArgMatches) -> Result<(), Box<dyn Error>> {
    let block_steps = u64::from(value::<u32>(matches, "steps")) / BLOCKS;
    let bar = ProgressBar::new(FRACTIONS.len() as u64 * (SETTLING_STEPS + BLOCKS * block_steps));
    bar.set_style(ProgressStyle::with_template("area fraction {msg} {wide_bar} {percent:>3}%, {eta} left")?);
    let mut samples = Vec::new();
    for fraction in FRACTIONS {
        bar.set_message(format!("{fraction:.2}"));
        let gas = Gas::new(value(matches, "columns"), fraction as f32, value(matches, "seed"))?;
        samples.push(measure(gas, fraction, block_steps, &bar)?);
    }
    bar.finish_and_clear();

    let path: PathBuf = value(matches, "svg");
    let mut out = io::stdout().lock();
    writeln!(out, "area fraction       Z   Henderson       difference   energy kept")?;
    for sample @ Sample { fraction, z, energy_kept, .. } in &samples {
        let [expected, off, error] = [henderson(*fraction), sample.percent_off(), sample.percent_error()];
        writeln!(out, "{fraction:13.2} {z:7.3} {expected:11.3} {off:+8.2} ± {error:4.2}% {energy_kept:13.6}")?;
    }
    plot::draw(&samples, &path).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(writeln!(out, "drew them in {}", path.display())?)
}

fn measure(mut gas: Gas, fraction: f64, block_steps: u64, bar: &ProgressBar) -> Result<Sample, jostle::Error> {
    let mut run = |steps| gas.run(steps).inspect(|_| bar.inc(steps));
    run(SETTLING_STEPS)?;
    let blocks = (0..BLOCKS).map(|_| run(block_steps)).collect::<Result<Vec<_>, _>>()?;
    let z = blocks.iter().sum::<f64>() / BLOCKS as f64;
    let variance = blocks.iter().map(|block| (block - z) * (block - z)).sum::<f64>() / (BLOCKS - 1) as f64;
    Ok(Sample { fraction, z, standard_error: (variance / BLOCKS as f64).sqrt(), energy_kept: gas.energy_kept() })
}

fn value<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> T {
    matches.get_one::<T>(name).expect("the option has a default").clone()
}
