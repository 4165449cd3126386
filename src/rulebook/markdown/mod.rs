//! Finds the title, the tables and the blocks of rules in a Markdown document.

mod caption;
mod inline;
mod size;
mod wrappers;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd};

use crate::language::syntax::Declaration;
use crate::language::{Diagnostic, Name, Span, parse_block};

const FENCE: &str = "downtime";
/// In bytes, over all of a file's blocks.
const LARGEST_RULES: usize = 500_000;
const MOST_DECLARATIONS: usize = 2000;
/// In letters. The rest is left out of a table's name.
const LONGEST_HEADING: usize = 200;

#[derive(Default)]
pub struct Document {
    pub title: Option<String>,
    pub declarations: Vec<Declaration>,
    pub grids: Vec<Grid>,
    /// Lines that look like rows but are in no table, each with the heading above it.
    pub stray_rows: Vec<(String, Diagnostic)>,
    pub problems: Vec<Diagnostic>,
}

/// A table as it was written.
pub struct Grid {
    pub heading: String,
    /// A title on the line above, which is nearer than the heading.
    pub caption: Option<String>,
    pub span: Span,
    /// The header comes first.
    pub rows: Vec<Vec<Written>>,
    pub faults: Vec<Diagnostic>,
}

pub struct Written {
    /// `None` where the row ends before this cell.
    pub text: Option<String>,
    pub span: Span,
}

impl Grid {
    /// A second row of dashes is fine under a repeat of the header.
    fn restart(&mut self, dashes: &Span) {
        let texts =
            |row: Option<&Vec<Written>>| row.into_iter().flatten().map(|cell| cell.text.clone()).collect::<Vec<_>>();
        if texts(self.rows.first()) != texts(self.rows.last()) {
            let problem = Diagnostic::at(dashes, "this row of dashes is in the middle of a table");
            self.faults.push(problem.help("remove it, or put a blank line and a heading above the second table"));
        }
    }
}

struct Reader<'a> {
    file: &'a Span,
    /// The file without its wrappers, with everything else at the same offsets.
    text: &'a str,
    events: OffsetIter<'a>,
    heading: String,
    /// Bytes of rules so far.
    rules: usize,
    document: Document,
}

pub fn read(file: &Span) -> Document {
    if let Err(problem) = size::measure(file) {
        return Document { problems: vec![problem], ..Document::default() };
    }
    let text = wrappers::unwrap(file.text());
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter();
    let mut reader =
        Reader { file, text: &text, events, heading: String::new(), rules: 0, document: Document::default() };
    while let Some((event, range)) = reader.events.next() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let heading = inline::plain(&mut reader.events, &text, TagEnd::Heading(level));
                reader.heading = heading.chars().take(LONGEST_HEADING).collect();
                reader.document.title.get_or_insert_with(|| reader.heading.clone());
            }
            Event::Start(Tag::Table(_)) => reader.table(range),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(tag))) => reader.fenced(&tag, range),
            Event::Start(Tag::Paragraph) => reader.prose(range),
            Event::Start(Tag::HtmlBlock) if !text[range.clone()].trim_start().starts_with("<!--") => {
                reader.prose(range)
            }
            _ => {}
        }
    }
    reader.document
}

impl Reader<'_> {
    /// A part of the file, without the spaces around it.
    fn trimmed(&self, range: Range<usize>) -> Span {
        let written = self.file.text().get(range.clone()).unwrap_or_default();
        let start = self.file.text().floor_char_boundary(range.start) + written.len() - written.trim_start().len();
        self.file.slice(start..start + written.trim().len())
    }

    fn lines(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.text[range.clone()].split_inclusive('\n').scan(range.start, |start, line| {
            let own = *start..*start + line.trim_end_matches(['\n', '\r']).len();
            *start += line.len();
            Some(own)
        })
    }

    fn table(&mut self, range: Range<usize>) {
        let caption = caption::above(&self.text[..range.start]);
        let (heading, span) = (self.heading.clone(), self.trimmed(range));
        let mut grid = Grid { heading, caption, span, rows: Vec::new(), faults: Vec::new() };
        let (mut cells, mut read_to, mut interruption) = (Vec::new(), 0, None);
        while let Some((event, range)) = self.events.next() {
            match event {
                Event::Start(Tag::TableCell) => {
                    let text = inline::plain(&mut self.events, self.text, TagEnd::TableCell);
                    read_to = range.end;
                    cells.push(Written { text: Some(text), span: self.trimmed(range) });
                }
                Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                    let (line, row) = (self.text[range.clone()].trim(), self.trimmed(range.clone()));
                    let mut cells = std::mem::take(&mut cells);
                    // Markdown takes a note straight after a table as one more row.
                    if !line.contains('|') {
                        interruption = Some(row);
                        continue;
                    }
                    grid.faults.extend(interruption.take().map(|line| {
                        Diagnostic::at(&line, "this line is inside a table, but has no `|`")
                            .help("write each row on one line, with `|` between its cells")
                    }));
                    if wrappers::is_delimiter(line) && line.contains("--") {
                        grid.restart(&row);
                        continue;
                    }
                    let inner = line.strip_prefix('|').unwrap_or(line);
                    let written = inner.matches('|').count() - inner.matches("\\|").count();
                    for cell in cells.iter_mut().skip(written + usize::from(!inner.ends_with('|'))) {
                        *cell = Written { text: None, span: row.clone() };
                    }
                    let beyond = self.text[read_to.min(range.end)..range.end].split("<!--").next();
                    if beyond.is_some_and(|beyond| beyond.contains(char::is_alphanumeric)) {
                        let problem = Diagnostic::at(&row, "this row has more cells than the header");
                        grid.faults.push(problem.help("remove the extra `|`, or add a column to the header"));
                    }
                    grid.rows.push(cells);
                }
                Event::End(TagEnd::Table) => break,
                _ => {}
            }
        }
        self.document.grids.push(grid);
    }

    fn fenced(&mut self, tag: &str, range: Range<usize>) {
        let margin = &self.text[self.text[..range.start].rfind('\n').map_or(0, |end| end + 1)..range.start];
        let size = range.len();
        let quotes = margin.matches('>').count();
        let mut lines: Vec<Span> = self.lines(range).map(|line| unquoted(self.file.slice(line), quotes)).collect();
        let opening = lines.remove(0);
        let closed = lines.pop_if(|last| ["```", "~~~"].iter().any(|mark| last.text().trim().starts_with(mark)));
        let language = Name::new(tag.split_whitespace().next().unwrap_or_default());
        if &*language == FENCE {
            self.rules(&opening, &lines, size);
        } else if is_near_fence(tag) || (tag.is_empty() && size < LARGEST_RULES && reads_as_rules(&lines)) {
            self.document.problems.push(misspelt_fence(&opening));
        } else if closed.is_none_or(|last| last.text().contains(FENCE)) || hides_rules(&opening, &lines) {
            let problem = Diagnostic::at(&opening, "this block is never closed, so what follows it is not read");
            self.document.problems.push(problem.help("end it with ``` on a line of its own"));
        }
    }

    fn rules(&mut self, opening: &Span, lines: &[Span], size: usize) {
        let Document { declarations, problems, .. } = &mut self.document;
        if self.rules > LARGEST_RULES {
            return;
        }
        self.rules += size;
        if self.rules <= LARGEST_RULES {
            declarations.append(&mut parse_block(lines, problems));
        }
        if self.rules > LARGEST_RULES || declarations.len() > MOST_DECLARATIONS {
            let limit = format!("{} kB or {MOST_DECLARATIONS} declarations", LARGEST_RULES / 1000);
            let problem = Diagnostic::at(opening, format!("with this block, the rules pass the limit of {limit}"));
            // What was read is of no use without the rest.
            (*declarations, *problems, self.rules) =
                (Vec::new(), vec![problem.help("split the rulebook in two")], usize::MAX);
        }
    }

    /// Looks for tables and rules that Markdown has taken as prose.
    fn prose(&mut self, range: Range<usize>) {
        let lines: Vec<Span> = self.lines(range).map(|line| self.trimmed(line)).collect();
        let marks = ['`', '\'', '’', '‘', '´', '~'];
        let fence = lines.iter().find(|line| {
            let tag = line.text().trim_start_matches(marks);
            tag.len() < line.text().len() && !tag.contains(marks) && tag.len() < 20 && is_near_fence(tag)
        });
        self.document.problems.extend(fence.map(misspelt_fence));
        let rows: Vec<&Span> = lines.iter().filter(|line| line.text().contains('|')).collect();
        let Some(first) = rows.first().filter(|first| rows.len() > 1 || first.text().starts_with('|')) else { return };
        let problem = match rows.get(1).filter(|second| wrappers::is_delimiter(second.text())) {
            Some(second) => Diagnostic::at(second, "this row of dashes does not fit the header, so there is no table")
                .help("give it one `---` for each column, and leave a blank line above the header"),
            None => Diagnostic::at(first, "these rows are in no table, because the row of dashes is missing")
                .help("put a row like `|---|---|` under the header, and leave no blank line between rows"),
        };
        self.document.stray_rows.push((self.heading.clone(), problem));
    }
}

/// A line without the `>` marks of the quotations around it.
fn unquoted(line: Span, quotes: usize) -> Span {
    let rest = (0..quotes).fold(line.text(), |rest, _| rest.trim_start().strip_prefix('>').unwrap_or(rest));
    line.slice(line.text().len() - rest.len()..line.text().len())
}

fn is_near_fence(tag: &str) -> bool {
    // Other words can follow the language, and `down time` is two.
    (1..=2).map(|count| Name::new(&tag.split_whitespace().take(count).collect::<String>())).any(|name| {
        name.len() <= 2 * FENCE.len() && (name.starts_with(FENCE) || strsim::damerau_levenshtein(&name, FENCE) <= 2)
    })
}

fn reads_as_rules(lines: &[Span]) -> bool {
    let mut problems = Vec::new();
    !parse_block(lines, &mut problems).is_empty() && problems.is_empty()
}

/// A block that is left open runs on through the next block of rules. An example of one has a longer fence.
fn hides_rules(opening: &Span, lines: &[Span]) -> bool {
    let opens_rules = |line: &Span| line.text().trim().strip_prefix("```").is_some_and(|tag| tag.trim() == FENCE);
    opening.text().starts_with("```") && !opening.text().starts_with("````") && lines.iter().any(opens_rules)
}

fn misspelt_fence(line: &Span) -> Diagnostic {
    Diagnostic::at(line, "the rules in this block would not be read")
        .help("start the block with ```downtime, or with ```text if it is only an example")
}
