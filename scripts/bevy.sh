#!/usr/bin/env bash
# Checks bevy_jostle: its tests, the manual's snippets, its lints, and a project outside the checkout that gets it from git.
# Bevy is slow to build, so every step shares one build of it.
set -euo pipefail
cd "$(dirname "$0")/../crates/bevy"
checkout=$(git rev-parse --show-toplevel)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

rustfmt --edition 2024 --check src/lib.rs tests/app/main.rs headless/src/lib.rs {platformer,race}/src/main.rs

# Clippy as the compiler lints what the tests build anyway, where `cargo clippy` would check all of Bevy again.
(
    export RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings
    cargo test --locked --all-features
)

# It has the plugin's default features. The lock file, the profile and the last five dependencies let it reuse Bevy's build.
mkdir -p "$outside/src/bin"
cp Cargo.lock "$outside"
cat >"$outside/Cargo.toml" <<EOF
[package]
name = "outside"
edition = "2024"

[dependencies]
bevy = { package = "bevy_headless", git = "file://$checkout", rev = "$(git rev-parse HEAD)" }
bevy_jostle = { git = "file://$checkout", rev = "$(git rev-parse HEAD)" }
bevy_asset = "0.20"
bevy_color = "0.20"
bevy_gizmos = "0.20"
rayon = "1"
serde_json = "1"

[profile.dev]
debug = false
EOF
# snippet LANGUAGE PAGE
snippet() {
    awk -v fence="\`\`\`$1" '$0 == fence { inside = 1; next } inside && /^```/ { exit } inside' "$2"
}
snippet rust README.md >"$outside/src/bin/plugin_readme.rs"
snippet rs "$checkout/README.md" >"$outside/src/bin/project_readme.rs"
(cd "$outside" && cargo build)
for program in plugin_readme project_readme; do
    timeout 60 "$CARGO_TARGET_DIR/debug/$program" | tee "$outside/output"
    grep -qE "landed on|touched" "$outside/output"
done
echo "both READMEs' Bevy programs run from git"
