#!/usr/bin/env bash
# Runs the examples that need no display.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
set -x

# As `cargo test --workspace` builds them, so that no library is built again.
cargo build --workspace --example={simulate,level,gas,bullets,platformer,rollback}
PATH=${CARGO_TARGET_DIR:-$PWD/target}/debug/examples:$PATH

simulate
simulate --scene level --bodies 2000 --steps 10 --broad-phase sap --svg "$out/scene.svg"
level examples/level/maps/cave.tmx --svg "$out/level.svg"
gas --columns 8 --steps 1000 --svg "$out/gas.svg"
grep -q "</svg>" "$out/gas.svg"
grep -q "</svg>" "$out/scene.svg"
grep -q "</svg>" "$out/level.svg"
bullets
platformer
rollback
