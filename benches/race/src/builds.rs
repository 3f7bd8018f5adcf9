//! This program built in other ways, for the tables that compare builds.

use crate::Fallible;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Clone, Copy, Debug)]
pub enum Build {
    /// jostle alone, with Cargo's own release settings.
    Plain,
    /// jostle alone, with its `parallel` feature.
    Parallel,
    /// Every engine, for this machine's processor.
    Native,
}

impl Build {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Parallel, Self::Native];

    /// Builds it if it is out of date, and returns the program.
    pub fn make(self) -> Fallible<PathBuf> {
        // A directory each, so that no build replaces another or the running program.
        let target = Path::new(PACKAGE).join("target").join(format!("{self:?}").to_lowercase() + "-build");
        let profile = if let Self::Plain = self { "plain" } else { "release" };
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(PACKAGE).args(["build", "--quiet", "--profile", profile, "--target-dir"]).arg(&target);
        match self {
            Self::Plain => cargo.arg("--no-default-features"),
            Self::Parallel => cargo.args(["--no-default-features", "--features", "jostle/parallel"]),
            Self::Native => cargo.env("RUSTFLAGS", "-C target-cpu=native").env("CFLAGS", "-DNDEBUG -march=native"),
        };
        output(&mut cargo)?;
        Ok(target.join(profile).join(env!("CARGO_PKG_NAME")))
    }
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
