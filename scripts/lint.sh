#!/usr/bin/env bash
# Formatting, lints and documentation, for every package and the Python. A warning fails.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh
need_python_linters
# Cargo locks its folder, and the tests may be building.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/lint

# Every test that the guarantees name must exist. A name with three underscores or more is a test's.
for name in $(grep -oP '(?<=`)[a-z]+(_[a-z0-9]+){3,}(?=`)' docs/guarantees.md); do
    git grep -q "fn $name(" || { echo "docs/guarantees.md names $name, which does not exist" >&2; exit 1; }
done

set -x

bash scripts/layers.sh

for package in . benches/race fuzz; do
    (cd "$package" && cargo fmt --all --check)
done

cargo clippy --locked --workspace --all-targets -- -D warnings
cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
# Alone, since the workspace's tests turn features on.
cargo clippy --locked -p jostle -p jostle-narrow -p jostle-tiled -- -D warnings
for package in benches/race fuzz; do
    (cd "$package" && cargo clippy --all-targets -- -D warnings)
done

RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps --all-features
RUSTDOCFLAGS="-D warnings" cargo doc -p jostle -p jostle-narrow -p jostle-tiled --no-deps

ruff format --check .
ruff check .
# The package needs NumPy's types, so python.sh checks it.
git ls-files -z '*.py' ':!crates/python' | xargs -0 mypy --strict --ignore-missing-imports
