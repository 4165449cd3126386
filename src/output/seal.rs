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
    Pdf,
    Svg,
    Png,
}

impl Sealed {
    pub(super) fn seal(self, bytes: &[u8]) -> Vec<u8> {
        let (head, tail) = bytes.split_at(self.place(bytes));
        [head, &self.comment(head, tail), tail].concat()
    }

    pub(super) fn is_ours(self, bytes: &[u8]) -> bool {
        // Version control may have changed the line ends of text.
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let bytes = if matches!(self, Self::Pdf | Self::Png) { bytes } else { text.as_bytes() };
        let (sealed, tail) = bytes.split_at(self.place(bytes));
        let (head, comment) = sealed.split_at(sealed.len().saturating_sub(self.comment(&[], &[]).len()));
        comment == self.comment(head, tail)
    }

    /// The comment goes just before the format's closing words.
    fn place(self, bytes: &[u8]) -> usize {
        let closing: &[u8] = match self {
            Self::Markdown => return bytes.len(),
            Self::Html => b"</html>",
            Self::Pdf => b"startxref",
            Self::Svg => b"</svg>",
            Self::Png => b"\0\0\0\0IEND",
        };
        bytes.windows(closing.len()).rposition(|window| window == closing).unwrap_or(bytes.len())
    }

    fn comment(self, head: &[u8], tail: &[u8]) -> Vec<u8> {
        let digest = Sha256::new().chain_update(head).chain_update(tail);
        let checksum: String = digest.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect();
        match self {
            Self::Html | Self::Svg => format!("<!-- {WORDS} {checksum} -->\n").into(),
            Self::Markdown => format!("\n<!-- {WORDS} {checksum} -->\n").into(),
            Self::Pdf => format!("% {WORDS} {checksum}\n").into(),
            Self::Png => {
                let text = format!("Comment\0{WORDS} {checksum}");
                let chunk = [b"tEXt", text.as_bytes()].concat();
                [&(text.len() as u32).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat()
            }
        }
    }
}
