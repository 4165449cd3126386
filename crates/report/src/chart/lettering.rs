//! The charts' lettering: its sizes, how wide a label is, and how it wraps.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor};

use super::palette::{INK, MUTED};
use crate::document::one_line;

/// Labels are measured in the first of these. A reader who lacks it gets Arial, which is as narrow.
const FAMILY: &str = "DejaVu Sans Condensed, Arial, Helvetica, DejaVu Sans, sans-serif";
/// plotters takes a size to mean the height of a line, and writes that divided by this as the SVG's font size.
const LINE_PER_EM: f64 = 1.24;
/// What ab_glyph takes a size to mean for this font: its ascent plus its descent.
const EXTENT_PER_EM: f64 = 1.164;
/// Room for a substitute font to run a little wider.
const SLACK: f64 = 1.03;

/// Regular, then bold. plotters' own measuring is not used, since in a browser it needs a page, which a worker lacks.
static FONTS: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [
        &include_bytes!(concat!(env!("OUT_DIR"), "/regular.ttf"))[..],
        include_bytes!(concat!(env!("OUT_DIR"), "/bold.ttf")),
    ]
    .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded fonts are valid"))
});

#[derive(Debug, Clone, Copy)]
pub struct Lettering {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
}

impl Lettering {
    pub const TITLE: Self = Self { size: 16.0, bold: true, colour: INK };
    pub const HEADING: Self = Self { size: 12.5, bold: true, colour: INK };
    pub const LABEL: Self = Self { size: 12.5, bold: false, colour: INK };
    pub const NOTE: Self = Self { size: 12.0, bold: false, colour: MUTED };
    pub const TICK: Self = Self { size: 11.5, bold: false, colour: MUTED };

    pub fn line_height(self) -> f64 {
        (self.size * 1.25).ceil()
    }

    /// The font as plotters wants it, `zoom` times the size.
    pub fn font(self, zoom: f64) -> FontDesc<'static> {
        let style = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FAMILY), self.size * zoom * LINE_PER_EM, style)
    }

    pub fn width(self, text: &str) -> f64 {
        const ZOOM: f64 = 10.0;
        let font = FONTS[usize::from(self.bold)].as_scaled((self.size * ZOOM * LINE_PER_EM) as f32);
        let (mut measured, mut last) = (0.0, None);
        for glyph in text.chars().map(|c| font.glyph_id(c)) {
            measured += font.h_advance(glyph);
            measured += last.replace(glyph).map_or(0.0, |last| font.kern(last, glyph));
        }
        // The font lacks ideographs and emoji, which other fonts draw about twice as wide as its empty box.
        let wide = text.chars().filter(|&c| c >= '\u{2e80}').count();
        f64::from(measured.trunc()) / ZOOM * EXTENT_PER_EM / LINE_PER_EM * SLACK + wide as f64 * self.size * 0.7
    }

    pub fn widest<S: AsRef<str>>(self, texts: impl IntoIterator<Item = S>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// Breaks text into at most `most` lines. Names tend to differ at their ends, so it is the middle that is cut.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let text = one_line(text);
        let mut rest = text.trim();
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let fits = self.fitting(rest.chars(), width);
            if fits == rest.len() {
                lines.push(rest.to_owned());
                break;
            }
            if lines.len() + 1 >= most {
                let room = width - self.width("…");
                let head = if lines.is_empty() { &rest[..self.fitting(rest.chars(), room / 2.0)] } else { "" };
                let tail = self.fitting(rest.chars().rev(), room - self.width(head));
                lines.push(format!("{head}…{}", &rest[rest.len() - tail..]));
                break;
            }
            let after_joint = || rest[..fits].rfind(['_', '.', '/']).map(|at| at + 1);
            let end = if rest[fits..].starts_with(' ') { Some(fits) } else { rest[..fits].rfind(' ') };
            let (line, after) = rest.split_at(end.or_else(after_joint).unwrap_or(fits));
            lines.push(line.to_owned());
            rest = after.trim_start();
        }
        lines
    }

    /// How many bytes of these characters fit in a width. The first always does.
    fn fitting(self, characters: impl Iterator<Item = char>, width: f64) -> usize {
        let characters: Vec<char> = characters.take(300).collect();
        let counts: Vec<usize> = (1..=characters.len()).collect();
        let fit = counts.partition_point(|&n| self.width(&String::from_iter(&characters[..n])) <= width);
        characters.iter().take(fit.max(1)).map(|c| c.len_utf8()).sum()
    }
}
