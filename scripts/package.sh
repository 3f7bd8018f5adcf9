#!/usr/bin/env bash
# Packages the published crates, then runs their READMEs' first examples in new projects: from the packages, and from git.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# Cargo's own verification would reuse whatever it unpacked earlier under the same version. The project below verifies.
crates=(jostle-narrow jostle jostle-tiled)
cargo package --locked --allow-dirty --no-verify --target-dir "$outside/packed" "${crates[@]/#/--package=}"
for crate in "${crates[@]}"; do
    tar -xzf "$outside/packed/package/$crate-$version.crate" -C "$outside"
done

first_snippet() {
    awk '/^```rust/ { inside = 1; next } inside && /^```/ { exit } inside' "$1"
}

# run_examples NAME, with the end of its Cargo.toml on standard input
run_examples() {
    local project=$outside/$1
    mkdir -p "$project/src/bin" "$project/assets"
    printf '[package]\nname = "%s"\nedition = "2024"\n\n%s\n' "$1" "$(cat)" >"$project/Cargo.toml"
    first_snippet README.md >"$project/src/bin/world.rs"
    first_snippet crates/tiled/README.md >"$project/src/bin/tiled.rs"
    cp examples/level/maps/cave.tmx "$project/assets"
    for example in world tiled; do
        (cd "$project" && CARGO_TARGET_DIR=$outside/target cargo run --quiet --bin "$example") | tee "$project/$example"
        [[ -s $project/$example ]]
    done
}

run_examples from-packages <<EOF
[dependencies]
jostle = { version = "$version", features = ["parallel", "serde"] }
jostle-tiled = "$version"

[patch.crates-io]
jostle = { path = "$outside/jostle-$version" }
jostle-narrow = { path = "$outside/jostle-narrow-$version" }
jostle-tiled = { path = "$outside/jostle-tiled-$version" }
EOF

run_examples from-git <<EOF
[dependencies]
jostle = { git = "file://$checkout", rev = "$(git rev-parse HEAD)" }
jostle-tiled = { git = "file://$checkout", rev = "$(git rev-parse HEAD)" }
EOF

cmp "$outside"/from-{packages,git}/world
cmp "$outside"/from-{packages,git}/tiled
echo "the READMEs' examples run from the packages and from git"
