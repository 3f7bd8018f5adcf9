#!/usr/bin/env bash
# Runs the examples that need no display.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
set -x

cargo run --release --example simulate
cargo run --release --example simulate -- --scene level --bodies 2000 --steps 10 --broad-phase sap --svg "$out/scene.svg"
cargo run --release --example level -- examples/level/maps/cave.tmx --svg "$out/level.svg"
cargo run --release --example gas -- --columns 8 --steps 1000 --svg "$out/gas.svg"
grep -q "</svg>" "$out/gas.svg"
grep -q "</svg>" "$out/scene.svg"
grep -q "</svg>" "$out/level.svg"
cargo run --release --example bullets
cargo run --release --example platformer
cargo run --release --example rollback
