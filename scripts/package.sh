#!/usr/bin/env bash
# Packages both crates, then runs the README's first example in a new project: from the packages, and from git.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# Cargo's own verification would reuse whatever it unpacked earlier under the same version. The project below verifies.
cargo package --locked --allow-dirty --no-verify --target-dir "$outside/packed" -p jostle-narrow -p jostle
for crate in jostle-narrow jostle; do
    tar -xzf "$outside/packed/package/$crate-$version.crate" -C "$outside"
done

# run_example NAME, with the end of its Cargo.toml on standard input
run_example() {
    local project=$outside/$1
    mkdir -p "$project/src"
    printf '[package]\nname = "%s"\nedition = "2024"\n\n%s\n' "$1" "$(cat)" >"$project/Cargo.toml"
    awk '/^```rust/ { inside = 1; next } inside && /^```/ { exit } inside' "$checkout/README.md" >"$project/src/main.rs"
    (cd "$project" && CARGO_TARGET_DIR=$outside/target cargo run --quiet) | tee "$project/output"
    [[ -s $project/output ]]
}

run_example from-packages <<EOF
[dependencies]
jostle = { version = "$version", features = ["parallel", "serde"] }

[patch.crates-io]
jostle = { path = "$outside/jostle-$version" }
jostle-narrow = { path = "$outside/jostle-narrow-$version" }
EOF

run_example from-git <<EOF
[dependencies]
jostle = { git = "file://$checkout", rev = "$(git rev-parse HEAD)" }
EOF

cmp "$outside"/from-{packages,git}/output
echo "the README's example runs from the packages and from git"
