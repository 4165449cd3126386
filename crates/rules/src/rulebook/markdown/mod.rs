//! Finds the title, the tables and the blocks of rules in a Markdown document.

mod caption;
mod comments;
mod inline;
mod size;
mod unread;
mod wrappers;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, OffsetIter, Options, Parser, Tag, TagEnd};

use crate::language::{Diagnostic, Name, Rules, Span};

const FENCE: &str = "downtime";
/// In bytes, over all of a file's blocks.
const LARGEST_RULES: usize = 500_000;
const MOST_DECLARATIONS: usize = 2000;
/// In letters. The rest is left out of a table's name.
const LONGEST_HEADING: usize = 200;

#[derive(Default)]
pub struct Document {
    pub title: Option<String>,
    /// Its problems include those of the document around the blocks.
    pub rules: Rules,
    pub raw_tables: Vec<RawTable>,
    pub stray_rows: Vec<StrayRows>,
}

/// Lines that look like rows but are in no table.
pub struct StrayRows {
    pub heading: String,
    /// They could be prose, and are taken as such beside a table that has outer pipes.
    pub is_doubtful: bool,
    pub problem: Diagnostic,
}

/// A table as it was written.
#[derive(Clone, Debug)]
pub struct RawTable {
    pub heading: String,
    /// A title on the line above, which is nearer than the heading.
    pub caption: Option<String>,
    /// How many headings there are between the table before and this one.
    pub headings_between: usize,
    /// A new page or column starts there.
    pub after_break: bool,
    pub span: Span,
    /// The header comes first.
    pub rows: Vec<Vec<RawCell>>,
    pub faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct RawCell {
    /// `None` where the row ends before this cell.
    pub text: Option<String>,
    /// It is `||` after a value, which some tools show as one wide cell.
    pub joins_left: bool,
    pub span: Span,
}

impl RawTable {
    pub fn title(&self) -> &String {
        self.caption.as_ref().unwrap_or(&self.heading)
    }

    /// A second row of dashes is fine under a repeat of the header.
    fn restart(&mut self, dashes: &Span) {
        let texts =
            |row: Option<&Vec<RawCell>>| row.into_iter().flatten().map(|cell| cell.text.clone()).collect::<Vec<_>>();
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
    /// Since the last table.
    headings: usize,
    /// Where no unread rules are to be looked for.
    settled: Vec<Range<usize>>,
    /// The size of the blocks of rules so far.
    bytes: usize,
    document: Document,
}

pub fn read(file: &Span) -> Document {
    if let Err(problem) = size::measure(file) {
        let mut document = Document::default();
        document.rules.problems.add(problem);
        return document;
    }
    let text = wrappers::unwrap(file.text());
    let events = Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter();
    let mut reader = Reader {
        file,
        text: &text,
        events,
        heading: String::new(),
        headings: 0,
        settled: Vec::new(),
        bytes: 0,
        document: Document::default(),
    };
    let mut first_heading = None;
    while let Some((event, range)) = reader.events.next() {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                let heading = inline::plain(&mut reader.events, &text, TagEnd::Heading(level));
                reader.heading = heading.chars().take(LONGEST_HEADING).collect();
                reader.headings += 1;
                first_heading.get_or_insert_with(|| (level, reader.heading.clone()));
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
    // A small heading with a table under it is only that table's title.
    let names_table = |heading: &String| reader.document.raw_tables.first().is_some_and(|raw| raw.title() == heading);
    let title = first_heading.filter(|(level, heading)| *level == HeadingLevel::H1 || !names_table(heading));
    reader.document.title = title.map(|(_, heading)| heading);
    reader.document.rules.problems.extend(unread::outside(file, &text, reader.settled));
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
        let between = self
            .document
            .raw_tables
            .last()
            .and_then(|last| self.file.text().get((last.span.end - self.file.start) as usize..range.start));
        let after_break = between.is_some_and(|text| text.contains("\\page") || text.contains("\\column"));
        let headings_between = std::mem::take(&mut self.headings);
        let (heading, span) = (self.heading.clone(), self.trimmed(range));
        let mut raw =
            RawTable { heading, caption, headings_between, after_break, span, rows: Vec::new(), faults: Vec::new() };
        let (mut cells, mut read_to, mut interruption) = (Vec::new(), 0, None);
        while let Some((event, range)) = self.events.next() {
            match event {
                Event::Start(Tag::TableCell) => {
                    let text = inline::plain(&mut self.events, self.text, TagEnd::TableCell);
                    read_to = range.end;
                    let follows_value = |last: &RawCell| {
                        last.joins_left || last.text.as_ref().is_some_and(|text| text.contains(char::is_alphanumeric))
                    };
                    let joins_left = self.text[..range.start].ends_with('|')
                        && self.text[range.start..].starts_with('|')
                        && cells.last().is_some_and(follows_value);
                    cells.push(RawCell { text: Some(text), joins_left, span: self.trimmed(range) });
                }
                Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                    let (line, row) = (self.text[range.clone()].trim(), self.trimmed(range.clone()));
                    let mut cells = std::mem::take(&mut cells);
                    // Markdown takes a note straight after a table as one more row.
                    if !line.contains('|') {
                        interruption = Some(row);
                        continue;
                    }
                    raw.faults.extend(interruption.take().map(|line| {
                        Diagnostic::at(&line, "this line is inside a table, but has no `|`")
                            .help("write each row on one line, with `|` between its cells")
                    }));
                    if wrappers::is_delimiter(line) && line.contains("--") {
                        raw.restart(&row);
                        continue;
                    }
                    let inner = line.strip_prefix('|').unwrap_or(line);
                    let written = inner.matches('|').count() - inner.matches("\\|").count();
                    for cell in cells.iter_mut().skip(written + usize::from(!inner.ends_with('|'))) {
                        *cell = RawCell { text: None, joins_left: false, span: row.clone() };
                    }
                    let beyond = self.text[read_to.min(range.end)..range.end].split("<!--").next();
                    if beyond.is_some_and(|beyond| beyond.contains(char::is_alphanumeric)) {
                        let problem = Diagnostic::at(&row, "this row has more cells than the header");
                        raw.faults.push(problem.help("remove the extra `|`, or add a column to the header"));
                    }
                    raw.rows.push(cells);
                }
                Event::End(TagEnd::Table) => break,
                _ => {}
            }
        }
        self.document.raw_tables.push(raw);
    }

    fn fenced(&mut self, tag: &str, range: Range<usize>) {
        let margin = &self.text[self.text[..range.start].rfind('\n').map_or(0, |end| end + 1)..range.start];
        let size = range.len();
        let quotes = margin.matches('>').count();
        let mut lines: Vec<Span> =
            self.lines(range.clone()).map(|line| unquoted(self.file.slice(line), quotes)).collect();
        let opening = lines.remove(0);
        let mark = if self.text[range.clone()].trim_start().starts_with('~') { "~~~" } else { "```" };
        let closed = lines.pop_if(|last| last.text().trim().starts_with(mark));
        let language = Name::new(tag.split_whitespace().next().unwrap_or_default());
        let is_example = unread::is_example(&language);
        if &*language == FENCE {
            self.document.rules.problems.extend(unread::on_fence(&opening));
            self.rules(&opening, &lines, size);
        } else if unread::is_near_fence(tag) || (!is_example && size < LARGEST_RULES && unread::reads_as_rules(&lines))
        {
            self.document.rules.problems.add(unread::misspelt_fence(&opening));
        } else if closed.is_none_or(|last| last.text().contains(FENCE)) || hides_rules(&opening, &lines) {
            let problem = Diagnostic::at(&opening, "this block is never closed, so what follows it is not read");
            self.document.rules.problems.add(problem.help(format!("end it with {mark} on a line of its own")));
        } else if !is_example {
            return;
        }
        self.settled.push(range);
    }

    fn rules(&mut self, opening: &Span, lines: &[Span], size: usize) {
        let rules = &mut self.document.rules;
        if self.bytes > LARGEST_RULES {
            return;
        }
        self.bytes += size;
        if self.bytes <= LARGEST_RULES {
            rules.parse_block(lines);
        }
        if self.bytes > LARGEST_RULES || rules.declarations.len() > MOST_DECLARATIONS {
            let limit = format!("{} kB or {MOST_DECLARATIONS} declarations", LARGEST_RULES / 1000);
            let problem = Diagnostic::at(opening, format!("with this block, the rules pass the limit of {limit}"));
            // What was read is of no use without the rest.
            (*rules, self.bytes) = (Rules::default(), usize::MAX);
            rules.problems.add(problem.help("split the rulebook in two"));
        }
    }

    /// Looks for tables and rules that Markdown has taken as prose.
    fn prose(&mut self, range: Range<usize>) {
        let lines: Vec<Span> = self.lines(range.clone()).map(|line| self.trimmed(line)).collect();
        let mistyped = lines.iter().find_map(|line| match line.text() {
            text if unread::is_mistyped_fence(text) => Some(unread::misspelt_fence(line)),
            text if text.starts_with("```") => unread::on_fence(line),
            _ => None,
        });
        self.settled.extend(mistyped.is_some().then_some(range));
        self.document.rules.problems.extend(mistyped);
        let heading = self.heading.clone();
        let opens_table = |line: &&Span| line.text().get(..6).is_some_and(|tag| tag.eq_ignore_ascii_case("<table"));
        if let Some(line) = lines.iter().find(opens_table) {
            let problem = Diagnostic::at(line, "this table is written in HTML, so rules cannot read it")
                .help("write it in Markdown, with `|` between cells and a row like `|---|---|` under the header");
            return self.document.stray_rows.push(StrayRows { heading, is_doubtful: true, problem });
        }
        let rows: Vec<&Span> = lines.iter().filter(|line| has_cells(line.text())).collect();
        let Some(first) = rows.first().filter(|first| rows.len() > 1 || first.text().starts_with('|')) else { return };
        let problem = match rows.get(1).filter(|second| wrappers::is_delimiter(second.text())) {
            Some(second) => Diagnostic::at(second, "this row of dashes does not fit the header, so there is no table")
                .help("give it one `---` for each column, and leave a blank line above the header"),
            None => Diagnostic::at(first, "these rows are in no table, because the row of dashes is missing")
                .help("put a row like `|---|---|` under the header, and leave no blank line between rows"),
        };
        let is_sure = |row: &&Span| {
            row.text().starts_with(|first: char| first == '|' || first.is_ascii_digit())
                || wrappers::is_delimiter(row.text())
        };
        self.document.stray_rows.push(StrayRows { heading, is_doubtful: !rows.iter().any(is_sure), problem });
    }
}

/// Whether a line has a `|` outside Obsidian's `[[page|words]]` links.
fn has_cells(line: &str) -> bool {
    let mut parts = line.split("[[");
    parts.next().is_some_and(|first| first.contains('|'))
        || parts.any(|part| part.split_once("]]").map_or(part, |(_, after)| after).contains('|'))
}

/// A line without the `>` marks of the quotations around it.
fn unquoted(line: Span, quotes: usize) -> Span {
    let rest = (0..quotes).fold(line.text(), |rest, _| rest.trim_start().strip_prefix('>').unwrap_or(rest));
    line.slice(line.text().len() - rest.len()..line.text().len())
}

/// A block that is left open runs on through the next block of rules. An example of one has a longer fence.
fn hides_rules(opening: &Span, lines: &[Span]) -> bool {
    let opens_rules = |line: &Span| line.text().trim().strip_prefix("```").is_some_and(|tag| tag.trim() == FENCE);
    opening.text().starts_with("```") && !opening.text().starts_with("````") && lines.iter().any(opens_rules)
}
