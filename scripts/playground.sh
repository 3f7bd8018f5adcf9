#!/usr/bin/env bash
# Builds the npm package and the playground, and serves it on localhost.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh
source scripts/web-tools.sh
exec npm start
