//! Undoes what a word processor, an old Mac or copying from a web page does to TOML's own punctuation.

/// Text in quotes and comments is left alone, and every line keeps its number.
pub(super) fn straighten(text: &str) -> String {
    let mut straight = String::with_capacity(text.len());
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut rest = &*text;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if first == '#' || rest.starts_with("```") => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' | '“' | '”' | '„' | '‘' => quoted_length(rest, first),
            _ => rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8()),
        };
        let (piece, after) = rest.split_at(length);
        let inner = || piece[first.len_utf8()..].strip_suffix(['"', '“', '”', '’']);
        match piece {
            _ if "“”„‘".contains(first) => {
                straight += &inner().map_or(piece.to_owned(), |inner| format!("\"{inner}\""))
            }
            _ if piece.starts_with("```") => {}
            "True" | "TRUE" | "False" | "FALSE" => straight += &piece.to_lowercase(),
            "−" | "–" => straight.push('-'),
            "\u{a0}" | "\u{202f}" | "\u{2009}" => straight.push(' '),
            _ => straight += piece,
        }
        rest = after;
    }
    straight
}

/// Up to and including the closing quote or, without one, to the end of the line.
fn quoted_length(text: &str, opening: char) -> usize {
    if let Some(triple) = text.get(..3).filter(|start| matches!(*start, "\"\"\"" | "'''")) {
        return text[3..].find(triple).map_or(text.len(), |end| end + 6);
    }
    let closing: &[char] = match opening {
        '"' => &['"'],
        '\'' => &['\''],
        '‘' => &['’'],
        _ => &['"', '“', '”'],
    };
    let mut escaped = false;
    for (at, letter) in text.char_indices().skip(1) {
        match letter {
            '\n' => return at,
            _ if closing.contains(&letter) && !escaped => return at + letter.len_utf8(),
            _ => escaped = letter == '\\' && !escaped && opening != '\'',
        }
    }
    text.len()
}
