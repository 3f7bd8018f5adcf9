# Installs what the other scripts lack. They source this file, from the repository's root.

# The `rust-version` that the crates declare.
OLDEST_RUST=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
MYPY=mypy==2.5.0

# Runs a command while no other script installs anything, since .ci/run runs several at once.
exclusively() (
    mkdir -p target
    exec 9>target/install.lock
    flock 9
    "$@"
)

# need_command COMMAND DEBIAN_PACKAGE...
need_command() {
    command -v "$1" >/dev/null || install_debian "${@:2}"
}

install_debian() {
    if [[ $EUID != 0 ]] || ! command -v apt-get >/dev/null; then
        echo "install these Debian packages, or their like, and try again: $*" >&2
        return 1
    fi
    exclusively apt-get update -qq
    DEBIAN_FRONTEND=noninteractive exclusively apt-get install -y -qq --no-install-recommends "$@"
}

# Puts ruff and mypy on the path. Their versions are fixed, so that a new lint cannot fail an old commit.
need_python_linters() {
    local home=$PWD/target/python
    exclusively install_python_linters "$home"
    PATH=$home/bin:$PATH
}

install_python_linters() {
    [[ -x $1/bin/pip ]] || python3 -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 "$MYPY"
}

# Puts the oldest supported Rust on the path, with the standard libraries for aarch64 and wasm32.
# It is taken from the folder that JOSTLE_TOOLCHAIN names, and installed there from conda-forge if it is missing.
use_oldest_rust() {
    local home=${JOSTLE_TOOLCHAIN:-$PWD/target/toolchain-$OLDEST_RUST}
    exclusively install_oldest_rust "$home"
    PATH=$home/bin:$PATH
    if [[ $(rustc --version) != "rustc $OLDEST_RUST."* ]]; then
        echo "$home holds $(rustc --version), not Rust $OLDEST_RUST" >&2
        return 1
    fi
    # Two compilers in one folder would rebuild each other's work, and two scripts would wait for each other.
    export CARGO_TARGET_DIR=$PWD/target/rust-$OLDEST_RUST/$(basename "$0" .sh)
}

install_oldest_rust() {
    local version=$OLDEST_RUST.0
    [[ ! -x $1/bin/cargo ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "install micromamba, or set JOSTLE_TOOLCHAIN to a Rust $version with aarch64 and wasm32 targets" >&2
        return 1
    fi
    micromamba create --yes --quiet --prefix "$1" --channel conda-forge "rust=$version" \
        "rust-std-aarch64-unknown-linux-gnu=$version" "rust-std-wasm32-unknown-unknown=$version"
}

# Puts cargo-semver-checks on the path. It reads rustdoc's unstable JSON, so a newer Rust may need a newer version.
need_semver_checks() {
    local version=0.51.0
    local home=$PWD/target/semver-checks-$version
    if [[ ! -x $home/bin/cargo-semver-checks ]]; then
        # Optimising it would take far longer than it ever runs.
        cargo install cargo-semver-checks --version "$version" --locked --quiet --root "$home" --debug \
            --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false
    fi
    PATH=$home/bin:$PATH
}
