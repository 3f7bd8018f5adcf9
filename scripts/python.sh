#!/usr/bin/env bash
# The Python package: installs it as users would, in new environments outside the checkout, and tests and lints it.
set -euo pipefail
cd "$(dirname "$0")/.."

# The versions are fixed, so that a new release cannot fail an old commit.
source scripts/tools.sh
need_python_linters
versions=(maturin==1.17.0 pytest==9.2.0 scipy==1.17.1 shapely==2.2.0 matplotlib==3.11.2 "$MYPY")
numpy=numpy==2.4.6
oldest_numpy=numpy==1.26.4

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
printf '%s\n' "${versions[@]}" >"$scratch/versions"
export PIP_CONSTRAINT=$scratch/versions PIP_BUILD_CONSTRAINT=$scratch/versions
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target} PIP_DISABLE_PIP_VERSION_CHECK=1 MPLBACKEND=agg
set -x

# A repository of the files as they are now, committed or not.
git init --quiet "$scratch/repository"
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -cT - | tar -xC "$scratch/repository"
git -C "$scratch/repository" add --all
git -C "$scratch/repository" -c user.name=check -c user.email=check@localhost commit --quiet --message check

cd "$scratch"
python3 -m venv from-git
python3 -m venv from-wheel

# Cargo builds afresh for each path, so pip's clone is kept and everything else is built in it.
mkdir pip
TMPDIR=$scratch/pip from-git/bin/pip install --quiet --no-clean "$oldest_numpy" \
    "git+file://$scratch/repository#subdirectory=crates/python"
package=$(dirname pip/*/crates/python/pyproject.toml)
package=$scratch/$package
manual=$package/../../docs/python.md
from-git/bin/python "$package/tests/snippets.py" "$manual"

from-git/bin/pip install --quiet maturin
(cd "$package" && "$scratch/from-git/bin/maturin" build --release --out "$scratch/wheels")
from-wheel/bin/pip install --quiet "$numpy" wheels/jostle-*-abi3-*.whl
from-wheel/bin/python "$package/tests/snippets.py" "$manual"
from-wheel/bin/python "$package/tests/snippets.py" "$package/README.md"
from-wheel/bin/python "$package/tests/snippets.py" "$package/../../README.md"

from-wheel/bin/pip install --quiet pytest scipy shapely matplotlib mypy
for example in "$package"/examples/*.py; do
    from-wheel/bin/python "$example"
done
from-wheel/bin/python -m mypy.stubtest jostle._core

cd "$package"
# As maturin sets them, so that PyO3 is not built again.
PYO3_CONFIG_FILE=$(ls "$CARGO_TARGET_DIR"/maturin/pyo3-config-*)
export PYO3_CONFIG_FILE PYO3_BUILD_EXTENSION_MODULE=1
cargo build --locked --release --example twin
JOSTLE_TWIN=$CARGO_TARGET_DIR/release/examples/twin "$scratch/from-wheel/bin/pytest" --quiet
"$scratch/from-wheel/bin/mypy" --strict python examples
ruff format --check .
ruff check .
cargo fmt --check
cargo clippy --locked --release --lib --examples -- -D warnings
