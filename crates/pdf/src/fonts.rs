//! The fonts that some text needs: the embedded ones, and the system's for any letter that those lack.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontRef};
use fontdb::{Database, FaceInfo, Style, Weight};

/// In an error.
const MOST_NAMED: usize = 8;

/// It is only read if a letter is missing, so most reports are the same bytes on every computer.
static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// A font file, and the place of one face in it.
pub type Face = (Arc<[u8]>, u32);

/// The system's faces that have the letters which no `embedded` font has.
pub fn borrowed(text: impl Iterator<Item = char>, embedded: &[&[u8]]) -> Result<Vec<Face>, String> {
    let embedded = Vec::from_iter(embedded.iter().filter_map(|file| FontRef::try_from_slice(file).ok()));
    let mut missing = BTreeSet::from_iter(text);
    missing.retain(|&c| !c.is_whitespace() && embedded.iter().all(|font| font.glyph_id(c).0 == 0));
    if missing.is_empty() { Ok(Vec::new()) } else { found_in(&SYSTEM, missing) }
}

fn found_in(system: &Database, mut missing: BTreeSet<char>) -> Result<Vec<Face>, String> {
    let mut faces: Vec<&FaceInfo> = system.faces().collect();
    faces.sort_by_key(|it| {
        (it.style != Style::Normal, it.weight != Weight::NORMAL, it.monospaced, &it.post_script_name)
    });
    let mut found = Vec::new();
    for face in faces {
        let take = |file: &[u8], index| {
            let (font, before) = (FontRef::try_from_slice_and_index(file, index).ok()?, missing.len());
            missing.retain(|&c| font.glyph_id(c).0 == 0);
            (missing.len() < before).then(|| (file.into(), index))
        };
        found.extend(system.with_face_data(face.id, take).flatten());
        if missing.is_empty() {
            return Ok(found);
        }
    }
    let named = missing.iter().take(MOST_NAMED).map(|&c| format!("{c} (U+{:04X})", u32::from(c)));
    let (lack, cure) = if cfg!(target_family = "wasm") {
        ("none of this page's fonts", "Download the web page and print that")
    } else {
        ("no font on this computer", "Install one that can, such as a Noto font")
    };
    let named = Vec::from_iter(named).join(", ");
    Err(format!("{lack} can print {named}. {cure}, or change the text. HTML and Markdown need no font"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_letter_is_borrowed_from_a_font_that_has_it_or_else_named() {
        let mut system = Database::new();
        system.load_font_data(dejavu::serif_condensed::regular().into());
        system.load_font_data(dejavu::sans_condensed::regular().into());
        let faces = found_in(&system, ['⚄'].into()).unwrap();
        assert!(matches!(&*faces, [(file, 0)] if **file == *dejavu::sans_condensed::regular()));
        assert!(found_in(&system, ['⚄', '漁'].into()).unwrap_err().contains("can print 漁 (U+6F01)."));
    }
}
