#!/usr/bin/env bash
# Writes the workbench as a static site to target/site. First: rustup target add wasm32-unknown-unknown
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
site=target/site
files=$site/files

# The command has to be of the same version as the library.
cargo install --quiet --locked --debug --root target/web-tools --bin wasm-bindgen \
    "wasm-bindgen-cli@$(cargo pkgid wasm-bindgen | sed 's/.*@//')"

# Deep rules recurse, so the stack is as large as a native program's.
RUSTFLAGS="-C target-feature=+simd128 -C link-arg=-zstack-size=8388608" \
    cargo build --locked --profile web --target $target -p downtime-web-workbench -p downtime-web-press

rm -rf $site
mkdir -p $site
cp -R src/workbench/page $files
cp web/page/*.js crates/report/src/write/report.css $files
for module in workbench press; do
    target/web-tools/bin/wasm-bindgen --target web --no-typescript --remove-name-section \
        --out-dir $files target/$target/web/$module.wasm
    # The page unpacks it, since not every host compresses. Some would unpack a file that ends in .gz.
    gzip -9n <$files/${module}_bg.wasm >$files/$module.wasm.gzip
    rm $files/${module}_bg.wasm
done
find $files \( -name '*.d.ts' -o -name types.js -o -name README.md \) -delete

# Each release has a folder named for its contents, so no cache can mix the files of two.
list() { (cd $files && find . -type f | cut -c3- | LC_ALL=C sort); }
release=$( (list | sed "s|^|$files/|" | xargs cat web/head.html web/offline.js) | git hash-object --stdin | cut -c1-12)
sed -E -e "s/ (href|src)=\"([^#])/ \1=\"$release\/\2/g" -e '/<meta charset/r web/head.html' \
    $files/index.html >$site/index.html
cp $site/index.html $files
{
    echo "const RELEASE = \"$release\";"
    echo "const FILES = \"$(list | grep -v '^press.wasm' | xargs)\".split(\" \");"
    cat web/offline.js
} >$site/offline.js
mv $files "$site/$release"
echo "The site is in $site"
