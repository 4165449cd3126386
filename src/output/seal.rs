//! Tells a file that downtime wrote from a designer's own.
//!
//! Each carries a comment with a checksum of the rest of it. So a file that quotes the comment is not taken for ours,
//! and nor is one of ours that has been edited.

use sha2::{Digest, Sha256};

const WORDS: &str = "Written by downtime, which may replace it unless it is changed.";

/// A kind of file that has a place for a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sealed {
    Html,
    Markdown,
    /// Markdown too, but a report must not take its place.
    HouseRule,
    Pdf,
    Svg,
    Png,
}

impl Sealed {
    pub fn seal(self, bytes: &[u8]) -> Vec<u8> {
        let (head, tail) = bytes.split_at(self.place(bytes));
        [head, &self.comment(head, tail), tail].concat()
    }

    pub(super) fn is_ours(self, bytes: &[u8]) -> bool {
        // Version control may have changed the line ends of text.
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let bytes = if matches!(self, Self::Pdf | Self::Png) { bytes } else { text.as_bytes() };
        let (sealed, tail) = bytes.split_at(self.place(bytes));
        let (head, comment) = sealed.split_at(sealed.len().saturating_sub(self.comment(&[], &[]).len()));
        comment == self.comment(head, tail) || (!text.contains(WORDS) && self.is_from_before_seals(bytes, &text))
    }

    /// The comment goes just before the format's closing words.
    fn place(self, bytes: &[u8]) -> usize {
        let closing: &[u8] = match self {
            Self::Markdown | Self::HouseRule => return bytes.len(),
            Self::Html => b"</html>",
            Self::Pdf => b"startxref",
            Self::Svg => b"</svg>",
            Self::Png => b"\0\0\0\0IEND",
        };
        bytes.windows(closing.len()).rposition(|window| window == closing).unwrap_or(bytes.len())
    }

    fn comment(self, head: &[u8], tail: &[u8]) -> Vec<u8> {
        let digest =
            Sha256::new().chain_update([u8::from(self == Self::HouseRule)]).chain_update(head).chain_update(tail);
        let checksum: String = digest.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        match self {
            Self::Html | Self::Svg => format!("<!-- {WORDS} {checksum} -->\n").into(),
            Self::Markdown | Self::HouseRule => format!("\n<!-- {WORDS} {checksum} -->\n").into(),
            Self::Pdf => format!("% {WORDS} {checksum}\n").into(),
            Self::Png => {
                let text = format!("Comment\0{WORDS} {checksum}");
                let chunk = [b"tEXt", text.as_bytes()].concat();
                [&(text.len() as u32).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat()
            }
        }
    }

    /// Version 0.1.0 wrote no checksum, so its files are known by how they open and close.
    fn is_from_before_seals(self, bytes: &[u8], text: &str) -> bool {
        let has = |parts: &[&str]| parts.iter().all(|part| text.contains(part));
        match self {
            Self::Html => {
                text.starts_with("<!doctype html>\n<html lang=\"en-GB\">\n")
                    && has(&[
                        "</style>\n</head>\n<body>\n<article class=\"report\">\n",
                        "<style>\nbody { margin: 0; padding: clamp(",
                    ])
                    && text.ends_with("</article>\n</body>\n</html>\n")
            }
            Self::Markdown => {
                has(&["## Method\n", "This report was made with downtime 0.1.0."])
                    && text.ends_with("\n<!-- A report by downtime, which may replace it. -->\n")
            }
            Self::HouseRule => false,
            Self::Pdf => {
                has(&["/Creator(Typst 0.15", "DejaVuSerifCondensed", "DejaVuSansCondensed-Bold", "/Lang(en-GB)"])
                    && !text.contains("/CreationDate")
                    && text.matches("%%EOF").count() == 1
            }
            Self::Svg => {
                text.starts_with("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"720\" ")
                    && has(&[
                        "\" stroke-linejoin=\"round\" role=\"img\" aria-label=\"",
                        "\">\n<rect x=\"0\" y=\"0\" width=\"2880\" ",
                    ])
            }
            // It is 2,160 pixels wide, and has nothing between its header and its pixels but its resolution.
            Self::Png => {
                bytes.get(12..20) == Some(b"IHDR\0\0\x08\x70")
                    && bytes.get(37..50) == Some(b"pHYs\0\0\x2e\x23\0\0\x2e\x23\x01")
                    && bytes.get(58..62) == Some(b"IDAT")
            }
        }
    }
}
