//! This program built in other ways, for the tables that compare builds.

use crate::Fallible;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
/// What a build of an earlier commit takes from the working tree, so that both run the same scenes in the same way.
const OVERLAY: [&str; 4] = ["crates/scenes", "benches/race/src", "benches/race/Cargo.toml", "benches/race/Cargo.lock"];

#[derive(Clone, Copy, Debug)]
pub enum Build {
    /// jostle alone.
    Serial,
    /// jostle alone, with its `parallel` feature.
    Parallel,
    /// jostle alone, with Cargo's own release settings.
    Plain,
    /// Every engine, for this machine's processor.
    Native,
}

impl Build {
    /// Builds the working tree if it is out of date, and returns the program.
    pub fn make(self) -> Fallible<PathBuf> {
        self.make_in(Path::new(PACKAGE), &[])
    }

    /// Builds the race around the jostle of an earlier commit, and returns the program.
    pub fn make_at(self, commit: &str) -> Fallible<PathBuf> {
        self.make_in(&export(commit)?.join("benches/race"), &["--features", "earlier-commit"])
    }

    fn make_in(self, package: &Path, arguments: &[&str]) -> Fallible<PathBuf> {
        // A directory each, so that no build replaces another or the running program.
        let target = package.join("target").join(format!("{self:?}").to_lowercase() + "-build");
        let profile = if let Self::Plain = self { "plain" } else { "release" };
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(package).args(["build", "--quiet", "--profile", profile, "--target-dir"]).arg(&target);
        match self {
            Self::Serial | Self::Plain => cargo.arg("--no-default-features"),
            Self::Parallel => cargo.args(["--no-default-features", "--features", "jostle/parallel"]),
            Self::Native => cargo.env("RUSTFLAGS", "-C target-cpu=native").env("CFLAGS", "-DNDEBUG -march=native"),
        };
        output(cargo.args(arguments))?;
        Ok(target.join(profile).join(env!("CARGO_PKG_NAME")))
    }
}

/// Writes out the commit's files with the `OVERLAY` over them, and returns their root.
///
/// tar keeps each file's time, so Cargo rebuilds only what has changed.
fn export(commit: &str) -> Fallible<PathBuf> {
    let run = |program: &str| {
        let mut command = Command::new(program);
        command.current_dir(Path::new(PACKAGE).join("../.."));
        command
    };
    let hash = output(run("git").args(["rev-parse", "--verify", "--end-of-options", &format!("{commit}^{{commit}}")]))?;
    let root = Path::new(PACKAGE).join("target/commits").join(hash.trim());
    fs::create_dir_all(&root)?;
    let archive = root.with_extension("tar");
    let unpack = || output(run("tar").arg("-xf").arg(&archive).arg("-C").arg(&root));
    let others = OVERLAY.map(|path| format!(":!{path}"));
    output(run("git").args(["archive", "--output"]).arg(&archive).args([hash.trim(), "."]).args(others))?;
    unpack()?;
    output(run("tar").arg("-cf").arg(&archive).args(OVERLAY))?;
    unpack()?;
    Ok(root)
}

/// Runs the command and returns what it printed.
pub fn output(command: &mut Command) -> Fallible<String> {
    let output =
        command.stderr(Stdio::inherit()).output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
