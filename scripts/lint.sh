#!/usr/bin/env bash
# Formatting, lints and documentation, for every package and the Python. A warning fails.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh
need_python_linters
set -x

for package in . benches/race fuzz; do
    (cd "$package" && cargo fmt --all --check)
done

cargo clippy --locked --workspace --all-targets -- -D warnings
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
# Alone, since the workspace's tests turn features on.
cargo clippy --locked -p jostle -p jostle-narrow -- -D warnings
for package in benches/race fuzz; do
    (cd "$package" && cargo clippy --all-targets -- -D warnings)
done

RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --all-features
RUSTDOCFLAGS="-D warnings" cargo doc -p jostle -p jostle-narrow --no-deps

ruff format --check .
ruff check .
git ls-files -z '*.py' | xargs -0 mypy --strict --ignore-missing-imports
