# Finds the tools that build the npm package. The web scripts source this file after tools.sh.

# Vite's least version of Node, which is later than Debian 12's.
if [[ $(printf '%s\n' v20.19.0 "$(node --version 2>/dev/null || echo v0)" | sort -V | head -1) != v20.19.0 ]]; then
    echo "install Node 20.19 or later, with npm, and try again" >&2
    exit 1
fi

# Your own Rust if it can build WebAssembly, and otherwise the oldest.
if [[ ! -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]; then
    echo 'This Rust lacks the target that `rustup target add wasm32-unknown-unknown` adds. Trying another.' >&2
    use_oldest_rust
fi
