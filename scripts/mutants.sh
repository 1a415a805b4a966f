#!/usr/bin/env bash
# Runs cargo-mutants on `judge`, `template` or `metrics`, against that module's own unit tests.
#
#   scripts/mutants.sh MODULE [OPTIONS OF cargo mutants]
#   scripts/mutants.sh metrics --iterate     # only the mutants that were not caught last time
#
# To rebuild the whole crate for each mutant would take a day. So the module's folder and those before it
# are copied into a crate of their own under target/mutants, where the results go too.
set -euo pipefail

module=${1:-}
case $module in
metrics) folders=(base) ;;
judge | template) folders=(base io cases) ;;
*) echo "name judge, template or metrics" >&2 && exit 2 ;;
esac
shift
home=${folders[${#folders[@]} - 1]}
root=$(cd "$(dirname "$0")/.." && pwd)

mkdir -p "$root/target/mutants/$module-results"
cd "$root/target/mutants"
rm -rf src && mkdir src
echo '#![allow(warnings)]' >src/lib.rs
for folder in "${folders[@]}"; do
    cp -R "$root/src/$folder" src
    echo "mod $folder;" >>src/lib.rs
done
ln -sfn "$root/lexicons" "$root/templates" "$root/suites" .
cp "$root/Cargo.lock" .
{
    printf '[workspace]\n[package]\nname = "mutated"\nedition = "2024"\n[lib]\ndoctest = false\n[profile.dev]\ndebug = false\n'
    awk '/^\[/ { keep = /dependencies\]$/ } keep' "$root/Cargo.toml"
} >Cargo.toml
cargo mutants --in-place --file "src/$home/$module/**" --output "$module-results" "$@" -- "$home::$module::"
