//! What a report says, apart from how any format shows it.

use serde::Serialize;

use super::{Chart, Topic};
use downtime_analysis::label;
use downtime_rules::language::Name;
use downtime_rules::quantity::display::Units;

/// A report: a flat run of blocks, in which headings open the sections.
///
/// All text is plain. Each writer escapes it, so nothing that a user names can become markup.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    pub title: String,
    pub author: Option<String>,
    /// The designer's own words, shown under the title. A blank line starts a new paragraph.
    pub notes: Option<String>,
    /// The units of the charts' axes.
    pub units: Units,
    /// The colour keys of its charts, in an order that no figure can change, so that each keeps its colour.
    pub colours: Vec<String>,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", content = "content", rename_all = "snake_case")]
pub enum Block {
    /// Level 1 is a section, 2 a part of one, and 3 the deepest.
    Heading {
        level: u8,
        text: String,
        /// A deeper heading goes with its section, whatever this says.
        topic: Topic,
    },
    /// The answer, set larger than the rest. One that is all in bold is the headline.
    Lead(Text),
    Paragraph(Text),
    /// A paragraph in the designer's own words, set apart from the findings.
    Note(String),
    List(Vec<Text>),
    Table(Table),
    Callout {
        tone: Tone,
        title: String,
        text: Text,
    },
    /// A command or a piece of a file, to be copied as it is. A paragraph just before it says only what it is for.
    Code(String),
    /// A writer draws it, so it is never serialised.
    #[serde(skip)]
    Chart(Box<Chart>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Note,
    Good,
    Warning,
    Bad,
}

impl Document {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn with_units(self, units: Units) -> Self {
        Self { units, ..self }
    }

    pub fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    pub fn lead(&mut self, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Lead(text.into()))
    }

    /// The answer in a few words, above all else.
    pub fn headline(&mut self, words: impl Into<String>) -> &mut Self {
        self.lead(Text::new().strong(words))
    }

    pub fn paragraph(&mut self, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Paragraph(text.into()))
    }

    /// Adds a list, unless it has no items.
    pub fn list<T: Into<Text>>(&mut self, items: impl IntoIterator<Item = T>) -> &mut Self {
        let items: Vec<Text> = items.into_iter().map(Into::into).collect();
        if items.is_empty() { self } else { self.push(Block::List(items)) }
    }

    /// Adds a table, unless it has no rows.
    pub fn table(&mut self, table: Table) -> &mut Self {
        if table.rows.is_empty() { self } else { self.push(Block::Table(table)) }
    }

    pub fn callout(&mut self, tone: Tone, title: impl Into<String>, text: impl Into<Text>) -> &mut Self {
        self.push(Block::Callout { tone, title: title.into(), text: text.into() })
    }

    pub fn code(&mut self, code: impl Into<String>) -> &mut Self {
        self.push(Block::Code(code.into()))
    }

    pub fn chart(&mut self, chart: Chart) -> &mut Self {
        self.push(Block::Chart(Box::new(chart)))
    }

    /// The document for a reader with no command line, whose advice names no flag.
    pub fn without_flags(mut self) -> Self {
        for inline in self.inlines() {
            if let Inline::Flag { instead, .. } = *inline {
                *inline = Inline::Plain(instead.to_owned());
            }
        }
        self
    }

    /// The document without what there is to copy. The paragraph that leads in to each piece goes too, and then any
    /// heading that had nothing else under it.
    pub fn without_code(mut self) -> Self {
        while let Some(place) = self.blocks.iter().position(|block| matches!(block, Block::Code(_))) {
            let is_last = matches!(self.blocks.get(place + 1), None | Some(Block::Heading { .. }));
            let leading = match &self.blocks[..place] {
                [.., Block::Heading { .. }, Block::Paragraph(_)] if is_last => 2,
                [.., Block::Paragraph(_)] => 1,
                _ => 0,
            };
            self.blocks.drain(place - leading..=place);
        }
        self
    }

    /// The document for a reader who has not seen the rules' code, in which `fish_price` is "fish price".
    pub fn in_plain_words(mut self) -> Self {
        for inline in self.inlines() {
            if let Inline::Code(name) = inline
                && *Name::new(name) == **name
            {
                *inline = Inline::Plain(label(name));
            }
        }
        self.without_flags()
    }

    fn inlines(&mut self) -> impl Iterator<Item = &mut Inline> {
        let texts = self.blocks.iter_mut().flat_map(|block| match block {
            Block::Lead(text) | Block::Paragraph(text) | Block::Callout { text, .. } => vec![text],
            Block::List(items) => items.iter_mut().collect(),
            Block::Table(table) => table.rows.iter_mut().flatten().collect(),
            _ => Vec::new(),
        });
        texts.flat_map(|text| &mut text.0)
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Chart(chart) => Some(&**chart),
            _ => None,
        })
    }

    pub fn note_paragraphs(&self) -> Vec<String> {
        let lines: Vec<&str> = self.notes.iter().flat_map(|notes| notes.lines()).map(str::trim).collect();
        lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()).map(|lines| lines.join(" ")).collect()
    }
}

/// A run of words: `Text::from("It pays ").strong("14 gp").plain(" a week.")`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Text(pub Vec<Inline>);

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Inline {
    Plain(String),
    Strong(String),
    Code(String),
    /// A flag of the command line, set as code, with what to say instead to a reader who has no command line.
    Flag {
        flag: String,
        instead: &'static str,
    },
}

impl Inline {
    pub fn words(&self) -> &str {
        let (Self::Plain(words) | Self::Strong(words) | Self::Code(words) | Self::Flag { flag: words, .. }) = self;
        words
    }
}

impl Text {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn plain(self, words: impl Into<String>) -> Self {
        self.with(Inline::Plain(words.into()))
    }

    pub fn strong(self, words: impl Into<String>) -> Self {
        self.with(Inline::Strong(words.into()))
    }

    pub fn code(self, words: impl Into<String>) -> Self {
        self.with(Inline::Code(words.into()))
    }

    pub fn flag(self, flag: &str, instead: &'static str) -> Self {
        self.with(Inline::Flag { flag: flag.to_owned(), instead })
    }

    pub fn then(mut self, more: impl Into<Text>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    pub fn is_all_strong(&self) -> bool {
        matches!(self.0[..], [Inline::Strong(_)])
    }

    fn with(mut self, inline: Inline) -> Self {
        if !inline.words().is_empty() {
            self.0.push(inline);
        }
        self
    }
}

impl<Words: Into<String>> From<Words> for Text {
    fn from(words: Words) -> Self {
        Self::new().plain(words)
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|inline| f.write_str(inline.words()))
    }
}

/// `Table::new().left("Case").right("Gold")`, then one [`row`](Table::row) at a time.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Text>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Column {
    pub heading: String,
    pub align: Align,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    Left,
    Right,
}

impl Table {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column of words.
    pub fn left(mut self, heading: impl Into<String>) -> Self {
        self.columns.push(Column { heading: heading.into(), align: Align::Left });
        self
    }

    /// Adds a column of numbers.
    pub fn right(mut self, heading: impl Into<String>) -> Self {
        self.columns.push(Column { heading: heading.into(), align: Align::Right });
        self
    }

    /// Adds a row. A short one is filled out with empty cells.
    pub fn row<T: Into<Text>>(&mut self, cells: impl IntoIterator<Item = T>) -> &mut Self {
        let mut cells: Vec<Text> = cells.into_iter().map(Into::into).collect();
        cells.resize(self.columns.len(), Text::new());
        self.rows.push(cells);
        self
    }
}

/// Text with its line breaks and other control characters made spaces, since every format gives those a meaning.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}'), " ")
}
