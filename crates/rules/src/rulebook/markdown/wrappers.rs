//! Takes away what publishing tools put around Markdown, without moving anything else.

/// The same length as `text`, so that offsets into it are offsets into the file.
pub fn unwrap(text: &str) -> String {
    let text = &*super::comments::without_obsidian(text);
    let mut plain = String::with_capacity(text.len());
    let body = text.trim_start_matches('\u{feff}');
    let (front, body) = text.split_at(text.len() - body.len() + front_matter(body));
    plain.extend(std::iter::repeat_n('\n', front.len()));
    let lines: Vec<&str> = body.split_inclusive('\n').collect();
    for (index, line) in lines.iter().enumerate() {
        let content = line.trim_end_matches(['\r', '\n']);
        let bare = content.trim_start_matches([' ', '\t', '\u{a0}']);
        let margin = content.len() - bare.len();
        // A table cannot always interrupt a paragraph, so the prose straight above a header goes too.
        let above_table = lines.get(index + 2).is_some_and(|later| is_delimiter(later))
            && lines[index + 1].contains('|')
            && bare.starts_with(char::is_alphabetic)
            && !bare.contains('|')
            && !bare.contains("-->");
        if above_table || is_wrapper(bare.trim_end()) {
            plain.extend(std::iter::repeat_n(' ', content.len()));
        } else if is_delimiter(bare) {
            // Markdown allows only spaces and hyphens here.
            let marks = content.chars().flat_map(|mark| {
                let ascii = if matches!(mark, '–' | '—' | '%' | '0'..='9') {
                    '-'
                } else if mark.is_whitespace() {
                    ' '
                } else {
                    mark
                };
                std::iter::repeat_n(ascii, mark.len_utf8())
            });
            push_unindented(&mut plain, &marks.collect::<String>(), margin);
        } else if let Some(heading) = loose_heading(bare) {
            plain.push_str(&heading);
            plain.extend(std::iter::repeat_n(' ', content.len() - heading.len()));
        } else {
            push_unindented(&mut plain, content, margin);
        }
        plain.push_str(&line[content.len()..]);
    }
    plain
}

/// A heading that Markdown would not take, as one that it will and no longer: `#####Loot`, or `<h5>Loot</h5>`.
fn loose_heading(line: &str) -> Option<String> {
    let title = match line.as_bytes() {
        [b'<', b'h' | b'H', b'1'..=b'6', ..] => {
            let (title, end) = line.split_once('>')?.1.rsplit_once("</")?;
            matches!(end.trim_end().as_bytes(), [b'h' | b'H', _, b'>']).then_some(title)?
        }
        [b'#', ..] => {
            let title = line.trim_start_matches('#');
            // `#loot` is one of Obsidian's tags.
            let is_joined =
                line.starts_with("##") && title.starts_with(|next: char| next.is_alphanumeric() || next == '*');
            (is_joined || title.starts_with('\u{a0}')).then_some(title)?
        }
        _ => return None,
    };
    Some(format!("# {}", title.trim()))
}

/// Indented tables, headings and fences, as in an admonition, would be taken for code. Their marks move to the margin.
fn push_unindented(plain: &mut String, line: &str, margin: usize) {
    let (indent, bare) = line.split_at(margin);
    let marks = match bare.as_bytes() {
        _ if indent.len() < 4 && indent.bytes().all(|byte| byte == b' ') => 0,
        [b'|', ..] => 1,
        [mark @ b'#', b'#', ..] | [mark @ b'`', b'`', b'`', ..] | [mark @ b'~', b'~', b'~', ..] => {
            bare.bytes().take_while(|byte| byte == mark).count()
        }
        _ => 0,
    };
    if marks == 0 {
        plain.push_str(line);
    } else {
        plain.push_str(&bare[..marks]);
        plain.extend(std::iter::repeat_n(' ', margin));
        plain.push_str(&bare[marks..]);
    }
}

/// The length of a leading block between two `---` lines.
fn front_matter(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return 0 };
    if first.trim_end() != "---" || !second.contains(':') || second.starts_with('#') {
        return 0;
    }
    let mut length = first.len() + second.len();
    for line in lines.take_while(|line| !line.starts_with("```")) {
        length += line.len();
        if matches!(line.trim_end(), "---" | "...") {
            return length;
        }
    }
    0
}

fn is_wrapper(line: &str) -> bool {
    let command = line.strip_prefix('\\').is_some_and(|rest| rest.starts_with("page") || rest.starts_with("column"));
    let one_span = line.starts_with("{{") && line.find("}}") == Some(line.len() - 2);
    let braces = (line.starts_with('{') && !line.contains('|')) || one_span || line.starts_with("}}");
    let spacing = !line.is_empty() && line.bytes().all(|byte| byte == b':');
    (command || braces || spacing || is_only_tags(line)) && !line.contains("-->")
}

/// Markdown would not look inside these. It should not look inside comments or styles, so those stay.
fn is_only_tags(line: &str) -> bool {
    const LAYOUT: [&str; 10] = ["div", "span", "section", "center", "br", "hr", "img", "p", "details", "summary"];
    let name = line.trim_start_matches(['<', '/']).split(|letter: char| !letter.is_ascii_alphabetic()).next();
    line.starts_with('<')
        && line.ends_with('>')
        && !line.contains('|')
        && name.is_some_and(|name| LAYOUT.iter().any(|tag| tag.eq_ignore_ascii_case(name)))
}

/// The row of dashes under a header. Homebrewery's can give widths: `:--50%--:`.
pub fn is_delimiter(line: &str) -> bool {
    let is_dashes = |text: &str| text.chars().all(|mark| matches!(mark, '-' | '–' | '—' | ':') || mark.is_whitespace());
    let has_width = |cell: &str| {
        cell.split_once("%-").is_some_and(|(before, after)| {
            let dashes = before.trim_end_matches(|letter: char| letter.is_ascii_digit());
            dashes.ends_with('-') && is_dashes(dashes) && is_dashes(after)
        })
    };
    line.split('|').all(|cell| is_dashes(cell) || has_width(cell))
        && line.contains('|')
        && (line.contains('-') || line.contains("——") || line.contains("––"))
}
