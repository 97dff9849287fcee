#!/usr/bin/env bash
# Installs the packaged peers, builds biomat and prints the comparison. Arguments go to compare.py.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v bgolly >/dev/null; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root apt-get install -y -qq --no-install-recommends golly
fi
venv=${CARGO_TARGET_DIR:-target}/peers
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check numba scipy matplotlib

cargo build --quiet --release --bins --example stopwatch
exec "$venv/bin/python" benches/compare.py "$@"
