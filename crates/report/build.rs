//! Charts only measure their labels. Blanking the rest of each font takes a fifth off the site's download.

use std::path::PathBuf;
use std::{env, fs};

use ttf_parser::RawFace;

/// The tables that give each letter's width, and the font's height.
const METRICS: [&[u8; 4]; 7] = [b"cmap", b"head", b"hhea", b"hmtx", b"kern", b"maxp", b"OS/2"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let fonts = [("regular.ttf", dejavu::sans_condensed::regular()), ("bold.ttf", dejavu::sans_condensed::bold())];
    for (name, font) in fonts {
        let mut blanked = font.to_vec();
        for table in RawFace::parse(font, 0).expect("the fonts are valid").table_records {
            if !METRICS.contains(&&table.tag.to_bytes()) {
                blanked[table.offset as usize..][..table.length as usize].fill(0);
            }
        }
        fs::write(folder.join(name), blanked).expect("the build's own folder can be written");
    }
}
