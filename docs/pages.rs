//! Compiles the manual's snippets: each page is the documentation of an item that exists only for doctests.

macro_rules! pages {
    ($($name:ident $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../", $path))]
            mod $name {}
        )*

        #[cfg(test)]
        const PAGES: &[&str] = &[$($path),*];
    };
}

pages! {
    readme "README.md",
    contributing "CONTRIBUTING.md",
    architecture "docs/architecture.md",
    dynamics "docs/dynamics.md",
    ecs "docs/ecs.md",
    games "docs/games.md",
    getting_started "docs/getting-started.md",
    guarantees "docs/guarantees.md",
    joints "docs/joints.md",
    migrating "docs/migrating.md",
    motion "docs/motion.md",
    performance "docs/performance.md",
    python "docs/python.md",
    queries "docs/queries.md",
    saving "docs/saving.md",
    shapes "docs/shapes.md",
    simulations "docs/simulations.md",
    sweeps "docs/sweeps.md",
    tiled "docs/tiled.md",
    tools "docs/tools.md",
    web "docs/web.md",
    wrapping "docs/wrapping.md",
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::{Path, PathBuf};

    use super::PAGES;

    /// These need other dependencies, so their own crates compile them.
    const COMPILED_ELSEWHERE: &[&str] = &["docs/bevy.md"];

    const ROOT: &str = env!("CARGO_MANIFEST_DIR");

    fn entries(folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    #[test]
    fn no_page_is_left_out() {
        let root = Path::new(ROOT);
        let mut paths =
            [vec![root.join("README.md"), root.join("CONTRIBUTING.md")], entries(&root.join("docs"))].concat();
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(entries(&path));
            } else if path.extension().is_some_and(|extension| extension == "md") {
                let is_listed = PAGES.iter().chain(COMPILED_ELSEWHERE).any(|page| root.join(page) == path);
                assert!(is_listed, "add {} to the pages in docs/pages.rs", path.display());
            }
        }
    }

    #[test]
    fn no_snippet_escapes_the_compiler() {
        for page in PAGES.iter().chain(COMPILED_ELSEWHERE) {
            let text = fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
            assert!(text.matches("```rs").count() <= 1, "{page}: only one `rs` snippet is run");
            for fence in text.lines().filter_map(|line| line.trim_start().strip_prefix("```")) {
                // Rustdoc skips all of these, though they show as Rust.
                let is_skipped = |word: &str| matches!(word, "rs" | "Rust") || word.starts_with("ignore");
                // The README's program for Bevy, which scripts/bevy.sh runs.
                let is_for_bevy = (*page, fence) == ("README.md", "rs");
                assert!(
                    is_for_bevy || !fence.split([',', ' ']).any(is_skipped),
                    "{page}: write `rust` or `rust,no_run`, not `{fence}`"
                );
            }
        }
    }
}
