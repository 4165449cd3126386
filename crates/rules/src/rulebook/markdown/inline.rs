//! The words of a cell or a heading, without their markup.

use pulldown_cmark::{Event, OffsetIter, Tag, TagEnd};

use crate::quantity::Amount;

/// Reads up to `end`. What is struck out or raised is left out, and no tag joins two numbers into one.
pub fn plain(events: &mut OffsetIter, source: &str, end: TagEnd) -> String {
    let mut text = String::new();
    let (mut hidden, mut raised, mut after_tag) = (0usize, false, false);
    // The tag whose style strikes it out, and raised words that may be the top of a fraction.
    let (mut struck, mut top) = (None, String::new());
    for (event, range) in events {
        match event {
            Event::End(tag) if tag == end => break,
            Event::Start(Tag::Strikethrough | Tag::Image { .. }) => hidden += 1,
            Event::End(TagEnd::Strikethrough | TagEnd::Image) => hidden = hidden.saturating_sub(1),
            Event::InlineHtml(html) => {
                let name = html.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphabetic()).next();
                let (name, closing) = (name.unwrap_or_default().to_ascii_lowercase(), html.starts_with("</"));
                after_tag = true;
                match &*name {
                    "s" | "del" | "strike" => hidden = if closing { hidden.saturating_sub(1) } else { hidden + 1 },
                    "sup" => raised = !closing,
                    "br" => text.push(' '),
                    _ if html.contains("line-through") => struck = Some(name),
                    _ => drop(struck.take_if(|tag| closing && *tag == name)),
                }
            }
            _ if hidden > 0 || struck.is_some() => {}
            Event::Text(words) if raised && is_fraction(&words) => text.extend([" ", &words]),
            Event::Text(words) if raised && !is_ending(&words) => top = words.into_string(),
            Event::Text(words) | Event::Code(words) => {
                let (top, is_digit) = (std::mem::take(&mut top), |letter: char| letter.is_ascii_digit());
                let bottom = words.strip_prefix(['/', '⁄']);
                if top.starts_with(is_digit) && bottom.is_some_and(|rest| rest.is_empty() || rest.starts_with(is_digit))
                {
                    text.extend([" ", &top]);
                } else if after_tag && text.trim_end().ends_with(is_digit) && words.trim_start().starts_with(is_digit) {
                    text.truncate(text.trim_end().len());
                    text.push_str("; ");
                }
                after_tag &= words.trim().is_empty();
                text.push_str(&words);
            }
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            // The stars in `2*d4*10` multiply.
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                let joins = |letter: char| letter.is_ascii_digit() || matches!(letter, '(' | ')' | 'd');
                if source[..range.start].ends_with(joins) || source[range.end..].starts_with(joins) {
                    text.push('*');
                }
            }
            _ => {}
        }
    }
    tidy(text)
}

fn is_fraction(words: &str) -> bool {
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    words.split_once(['/', '⁄']).is_some_and(|(top, bottom)| is_number(top) && is_number(bottom))
}

/// Raised letters that belong to a number, unlike those of a footnote.
fn is_ending(words: &str) -> bool {
    matches!(words, "st" | "nd" | "rd" | "th") || (words.len() > 1 && Amount::unit(words).is_some())
}

/// Takes out the markup that Markdown itself does not know, and evens out the spaces.
fn tidy(mut text: String) -> String {
    if text.contains(['[', '{', '^', '=']) {
        text = without_extensions(&text);
    }
    if text.is_ascii() && !text.contains("  ") && !text.contains('\t') && text.trim().len() == text.len() {
        return text;
    }
    let visible = text.replace(['\u{200b}', '\u{feff}', '\u{ad}', '\u{2060}'], "");
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Footnote references, Homebrewery's superscripts and spans, and Obsidian's links and highlights.
fn without_extensions(text: &str) -> String {
    type Keep = fn(&str) -> &str;
    let forms: [(&str, &str, Keep); 7] = [
        ("[^", "]", |_| ""),
        ("[[", "]]", |link| link.rsplit('|').next().unwrap_or(link)),
        ("{{", "}}", |span| span.split_once(' ').map_or("", |(_, words)| words)),
        ("{", "}", |style| if style.contains([':', '#', '=']) { "" } else { style }),
        ("^^", "^^", |_| ""),
        ("^", "^", |raised| if is_fraction(raised) { raised } else { "" }),
        ("==", "==", |words| words),
    ];
    forms.iter().fold(text.to_owned(), |text, (open, close, keep)| {
        let (mut kept, mut rest) = (String::new(), &*text);
        while let Some((before, after)) = rest.split_once(open)
            && let Some((inside, after)) = after.split_once(close)
        {
            kept.extend([before, if is_fraction(inside) { " " } else { "" }, keep(inside)]);
            rest = after;
        }
        kept + rest
    })
}
