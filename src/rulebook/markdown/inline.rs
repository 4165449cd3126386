//! The words of a cell or a heading, without their markup.

use pulldown_cmark::{Event, OffsetIter, Tag, TagEnd};

/// Reads up to `end`. What is struck out or raised is left out, so that neither can run into a number.
pub fn plain(events: &mut OffsetIter, source: &str, end: TagEnd) -> String {
    let mut text = String::new();
    let (mut hidden, mut raised) = (0usize, false);
    for (event, range) in events {
        match event {
            Event::End(tag) if tag == end => break,
            Event::Start(Tag::Strikethrough | Tag::Image { .. }) => hidden += 1,
            Event::End(TagEnd::Strikethrough | TagEnd::Image) => hidden = hidden.saturating_sub(1),
            Event::InlineHtml(html) => {
                let name = html.trim_start_matches(['<', '/']).split(|c: char| !c.is_ascii_alphabetic()).next();
                let closing = html.starts_with("</");
                match &*name.unwrap_or_default().to_ascii_lowercase() {
                    "s" | "del" | "strike" => hidden = if closing { hidden.saturating_sub(1) } else { hidden + 1 },
                    "sup" => raised = !closing,
                    "br" => text.push(' '),
                    _ => {}
                }
            }
            _ if hidden > 0 => {}
            Event::Text(words) if raised && !matches!(&*words, "st" | "nd" | "rd" | "th") => {}
            Event::Text(words) | Event::Code(words) => text.push_str(&words),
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
    let forms: [(&str, &str, Keep); 6] = [
        ("[^", "]", |_| ""),
        ("[[", "]]", |link| link.rsplit('|').next().unwrap_or(link)),
        ("{{", "}}", |span| span.split_once(' ').map_or("", |(_, words)| words)),
        ("{", "}", |style| if style.contains([':', '#', '=']) { "" } else { style }),
        ("^", "^", |_| ""),
        ("==", "==", |words| words),
    ];
    forms.iter().fold(text.to_owned(), |text, (open, close, keep)| {
        let (mut kept, mut rest) = (String::new(), &*text);
        while let Some((before, after)) = rest.split_once(open)
            && let Some((inside, after)) = after.split_once(close)
        {
            kept.extend([before, keep(inside)]);
            rest = after;
        }
        kept + rest
    })
}
