#!/bin/sh
# Makes the published reports and the README's chart again. The same rules and code give the same bytes.
# Set DOWNTIME to a binary to use that instead of building one.
set -eu
cd "$(dirname "$0")/.."

[ -n "${DOWNTIME:-}" ] || cargo build --release --locked

publish() {
    name=reports/$1
    shift
    "${DOWNTIME:-${CARGO_TARGET_DIR:-target}/release/downtime}" "$@" --report "$name.html" --report "$name.pdf" >/dev/null
}

rm -rf reports/fishing-charts
publish fishing run scenarios/fishing.toml --report reports/fishing.md
publish arcane_crafting run scenarios/arcane_crafting.toml
publish renown run examples/renown.toml
publish systems compare
publish audit audit game_master

mkdir -p docs/images
cp reports/fishing-charts/01-estimates.svg docs/images/fishing.svg
