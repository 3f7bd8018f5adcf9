#!/usr/bin/env bash
# Runs the examples that need no display.
set -euo pipefail
cd "$(dirname "$0")/.."
set -x

cargo run --release --example simulate
