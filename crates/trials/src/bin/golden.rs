//! Checks the golden hashes on every set-up that this build has.
//!
//! `--write` first rewrites them. `--widest` checks only the two broad phases, for builds that run slowly.

use std::process::ExitCode;

use jostle_trials::golden::{EXPECTED, hashes, setups};

fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| say(&panic.to_string())));
    let mut expected = EXPECTED.to_owned();
    let has_flag = |flag: &str| std::env::args().any(|argument| argument == flag);
    if has_flag("--write") {
        expected = hashes(&setups()[0].1);
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/golden.txt"), &expected).unwrap();
    }
    let mut all_agree = true;
    let mut report = |name: &str, found: String| {
        say(&format!("{name}: {}", if found == expected { "same bits" } else { "DIFFERENT" }));
        found.lines().filter(|line| !expected.contains(line)).for_each(|line| say(&format!("  {line}")));
        all_agree &= found == expected;
    };
    for (name, setup) in setups().into_iter().take(if has_flag("--widest") { 2 } else { usize::MAX }) {
        report(&name, hashes(&setup));
    }
    #[cfg(feature = "parallel")]
    for threads in [1, 2, 3, 8].into_iter().filter(|_| !has_flag("--widest")) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for (name, setup) in setups().into_iter().take(2) {
            report(&format!("{name}, {threads} threads"), pool.install(|| hashes(&setup)));
        }
    }
    if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(not(target_arch = "wasm32"))]
fn say(line: &str) {
    println!("{line}");
}

/// Bare WebAssembly has no standard output, so `scripts/run-wasm.mjs` lends it one.
#[cfg(target_arch = "wasm32")]
fn say(line: &str) {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        safe fn print_line(start: *const u8, len: usize);
    }
    print_line(line.as_ptr(), line.len());
}
