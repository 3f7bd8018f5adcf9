#!/usr/bin/env bash
# Checks the golden hashes on x86-64, aarch64 and wasm32. With `--write`, rewrites them from this machine instead.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh

golden() {
    echo "-- $(rustc --version) $* ${RUSTFLAGS:-}"
    cargo run --quiet --locked -p jostle-trials --bin golden "$@"
}

case ${1:-} in
--write) golden -- --write; exit ;;
"") ;;
*) echo "usage: $0 [--write]" >&2; exit 2 ;;
esac

# `cargo test` covers the usual debug build, which is lightly optimised.
golden --release --features parallel
CARGO_TARGET_DIR=target/unoptimised golden --config profile.dev.opt-level=0 -- --widest

need_command qemu-aarch64 qemu-user
need_command aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
[[ -f /usr/aarch64-linux-gnu/lib/crt1.o ]] || install_debian libc6-dev-arm64-cross
need_command node nodejs
use_oldest_rust

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
golden --release --target aarch64-unknown-linux-gnu --features parallel -- --widest

export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node scripts/run-wasm.mjs"
golden --release --target wasm32-unknown-unknown
RUSTFLAGS="-C target-feature=+simd128" golden --release --target wasm32-unknown-unknown
