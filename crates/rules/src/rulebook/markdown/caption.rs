//! A table's title, where it is not a heading: `**Contraband**` or `Table 2: Trouble`.

/// In words. A longer line is a sentence.
const LONGEST: usize = 6;
/// In bytes. No more of the document than this is looked back over.
const NEAREST: usize = 300;

/// The caption that `before` ends with, if it does.
pub fn above(before: &str) -> Option<String> {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(NEAREST))..];
    let line = near
        .lines()
        .rev()
        .map(|line| line.trim_start_matches(['>', ' ', '\t']).trim())
        .find(|line| !line.is_empty())?;
    let words = line.trim_matches(['*', '_', ':']);
    let is_bold = ["**", "__"].iter().any(|mark| line.starts_with(mark) && line.trim_end_matches(':').ends_with(mark));
    let numbered = words.split_once(':').filter(|(lead, _)| {
        lead.trim_end_matches(|letter: char| !letter.is_alphabetic()).eq_ignore_ascii_case("table")
    });
    let title = numbered.map(|(_, title)| title.trim_matches(['*', '_', ' '])).or(is_bold.then_some(words))?;
    let is_sentence =
        title.ends_with(['.', '!', '?']) || title.contains(['*', ':']) || title.split_whitespace().count() > LONGEST;
    (!is_sentence && title.contains(char::is_alphabetic)).then(|| title.to_owned())
}
