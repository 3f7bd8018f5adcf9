#!/usr/bin/env bash
# Checks that both published crates keep the API of the last release, with no features and with all of them.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh

RELEASED=46e2473ee384bca533d165d591bd625c5ec93f7d

if ! git cat-file -e "$RELEASED^{commit}"; then
    echo "the released commit, $RELEASED, is not in this clone; run: git fetch --unshallow" >&2
    exit 1
fi
need_semver_checks

# It makes eight small projects, each of which would otherwise build every dependency anew.
export CARGO_BUILD_BUILD_DIR=$PWD/target/semver-checks/shared

# The release type is given, so that no change of version number can excuse a break.
for features in --only-explicit-features --all-features; do
    cargo semver-checks -p jostle-narrow -p jostle --baseline-rev "$RELEASED" --release-type minor "$features"
done
