#!/usr/bin/env bash
# Runs the million-step soak, which a plain `cargo test` leaves out for its length.
set -euo pipefail
cd "$(dirname "$0")/.."

# The feature lets it share golden.sh's build. Cargo passes when a name matches no test, so the count is checked too.
cargo test --locked --release -p jostle-trials --features parallel --test trials -- --ignored --nocapture soak:: |
    awk '{ print } /^test result: ok\. [1-9]/ { ran = 1 } END { exit !ran }'
