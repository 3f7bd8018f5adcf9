#!/usr/bin/env bash
# Checks the workspace with the Rust that it declares, and builds the narrow crate without std. golden.sh builds and runs
# the world with that Rust.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh
use_oldest_rust
# Nothing here is run.
export CARGO_PROFILE_DEV_OPT_LEVEL=0

cargo check --locked --workspace --all-targets --all-features

# A crate with a panic handler of its own fails to compile if anything that it depends on links std.
project=$(mktemp -d)
trap 'rm -rf "$project"' EXIT
mkdir "$project/src"
cat >"$project/Cargo.toml" <<EOF
[package]
name = "bare"
edition = "2024"

[dependencies]
jostle-narrow = { path = "$PWD/crates/narrow", features = ["serde"] }
EOF
cat >"$project/src/lib.rs" <<'EOF'
#![no_std]
pub use jostle_narrow::contact;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
EOF
cp Cargo.lock "$project"
cargo build --manifest-path "$project/Cargo.toml" --target wasm32-unknown-unknown
echo "jostle-narrow builds without std"
