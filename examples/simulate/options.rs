//! The command line.

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{ArgMatches, Command, arg, value_parser};
use jostle::BroadPhase;
use jostle_scenes::Kind;
use std::fmt;
use std::path::PathBuf;

/// Ten million bodies take a few gigabytes.
const MAX_BODIES: i64 = 10_000_000;

const BOUNCING: &str = "bouncing";

/// What to simulate.
#[derive(Clone, Copy)]
pub enum Choice {
    /// A scene that says where each body is next, as a game's own logic would.
    Scripted(Kind),
    /// Dynamic bodies, which the world moves.
    Bouncing,
}

pub struct Options {
    pub scene: Choice,
    pub bodies: usize,
    pub steps: u64,
    pub broad_phase: BroadPhase,
    pub seed: u64,
    pub svg: Option<PathBuf>,
}

impl Options {
    /// Reads the arguments. After `--help` or a mistake, it prints what to do and exits.
    pub fn from_command_line() -> Self {
        let matches = command().get_matches();
        Self {
            scene: match value::<String>(&matches, "scene").as_str() {
                BOUNCING => Choice::Bouncing,
                name => Choice::Scripted(name.parse().expect("only a scene's name is accepted")),
            },
            bodies: value::<u32>(&matches, "bodies") as usize,
            steps: value(&matches, "steps"),
            broad_phase: match value::<String>(&matches, "broad-phase").as_str() {
                "grid" => BroadPhase::Grid,
                _ => BroadPhase::SweepAndPrune,
            },
            seed: value(&matches, "seed"),
            svg: matches.get_one("svg").cloned(),
        }
    }
}

fn command() -> Command {
    let scenes = Kind::ALL.iter().map(|kind| PossibleValue::new(kind.name()).help(kind.about()));
    let scenes =
        scenes.chain([PossibleValue::new(BOUNCING).help("Elastic discs that bounce off each other and four walls")]);
    let broad_phases = [PossibleValue::new("grid"), PossibleValue::new("sweep-and-prune").alias("sap")];
    Command::new("simulate").about("Steps a scene, and prints its contacts, events and time per step").args([
        arg!(--scene <NAME> "What to simulate").value_parser(PossibleValuesParser::new(scenes)).default_value("mixed"),
        arg!(--bodies <COUNT> "How many bodies")
            .value_parser(value_parser!(u32).range(1..=MAX_BODIES))
            .default_value("10000"),
        arg!(--steps <COUNT> "How many steps of 1/60 s")
            .value_parser(value_parser!(u64).range(1..))
            .default_value("600"),
        arg!(--"broad-phase" <NAME> "How pairs are found").value_parser(broad_phases).default_value("grid"),
        arg!(--seed <NUMBER> "Which random layout").value_parser(value_parser!(u64)).default_value("1"),
        arg!(--svg <FILE> "Where to write a picture of the last step").value_parser(value_parser!(PathBuf)),
    ])
}

fn value<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> T {
    matches.get_one::<T>(name).expect("the option has a default").clone()
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scene, bodies, steps, broad_phase, seed, .. } = self;
        let scene = match scene {
            Choice::Scripted(kind) => kind.name(),
            Choice::Bouncing => BOUNCING,
        };
        write!(f, "scene {scene}, bodies {bodies}, steps {steps}, broad phase {broad_phase:?}, seed {seed}")
    }
}
