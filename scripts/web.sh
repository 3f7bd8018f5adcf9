#!/usr/bin/env bash
# Lints and tests the npm package and the playground.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh
[[ -n ${CHROMIUM:-} ]] || need_command chromium chromium
source scripts/web-tools.sh
npm ci --no-audit --no-fund --loglevel error

# Compiling the module keeps only one core busy, so the native work goes beside it.
(
    cd crates/web
    cargo fmt --all --check
    cargo build --quiet --locked --package jostle-bindgen
    cargo build --quiet --locked --package jostle-twin
    cargo clippy --quiet --locked --workspace -- -D warnings
) &
rust_checks=$!
npm run build
wait "$rust_checks"

npm run lint &
lint=$!
npm test
wait "$lint"
npm run bench -- --count 500 --frames 24 --rounds 1
