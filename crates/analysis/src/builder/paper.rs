//! A designer's document: its sections, their prose and their tables.

use std::ops::Range;
use std::sync::Arc;

use super::form::Section;
use super::tables::{amount_columns, is_of_complications, is_rolled};
use super::text::{COINS, regex};
use downtime_rules::language::{Name, Span};
use downtime_rules::quantity::Dimension;
use downtime_rules::rulebook::{Library, Outline, Rulebook, Table};

const ROLLS: &str = r"\b(?:makes?|rolls?|attempts?)\b[^.]*(?:\bchecks?\b|\b\d*d(?:\d+|%)|\btable\b)|\bdc ?\d";
const TAKES_TIME: &str = concat!(
    r"\b(?:spend|requir|take|time|resources|duration|cost)[^.]*",
    r"\b(?:\d+|an?|one|two|three|five) (?:downtime )?(?:hour|day|tenday|(?:work)?week|month)"
);

const PAYS: &str = r"\bearns? (?:you )?\d";
/// The words that lead into a list of activities.
const MENU: &str = r"(?im)\b(?:options|activities|actions|ways)\b[^.\n]*:\s*$";
/// Below that of any heading.
const ITEM_LEVEL: usize = 7;
/// Headings within one activity.
const PART: &str = concat!(
    r"(?i)^(?:resources|resolution|requirements?|prerequisites?|procedure|rules|time|duration|costs?|the check|",
    r"rewards?|step \w+.*)\W*$|\b(?:results?|outcomes?|complications?)(?: table)?\W*$"
);

/// How much a section's own text is like an activity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Signs {
    None,
    /// It has a roll, a price, a gain or a table of times, and is an activity unless it is part of one.
    Weak,
    /// It has a time or results of its own.
    Strong,
}

pub struct Paper {
    pub file: Span,
    pub book: Rulebook,
    pub tables: Vec<Arc<Table>>,
    /// Every word that is in no heading, table or block, at its offset in the file.
    pub prose: String,
    pub blocks: Vec<Range<usize>>,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub section: Section,
    /// As far as the next heading.
    pub own: Range<usize>,
    pub parent: Option<usize>,
    pub block: Option<Range<usize>>,
}

impl Paper {
    /// `units` are declared as well, so that amounts in the game's own coin are read as money.
    pub fn read(file: &Span, units: &[String]) -> Self {
        let mut outline = Outline::of(file);
        let lines: String = units.iter().map(|unit| format!("unit {unit} = 1 gp\n")).collect();
        let with_units = Span::whole(&*file.source.name, format!("{}\n\n```downtime\n{lines}```\n", file.text()));
        let book = Library::sketch(if units.is_empty() { file } else { &with_units });
        let tables = book.own_tables().into_iter().filter(|it| !it.rows.is_empty() && !it.columns.is_empty());
        let tables: Vec<Arc<Table>> = tables.cloned().collect();
        tables.iter().filter(|it| !it.is_list || is_rolled(it)).for_each(|table| outline.hide(table.span.range()));
        let parts = parts(&outline, file.text());
        let Outline { prose, blocks, .. } = outline;
        let mut paper = Self { file: file.clone(), book, tables, prose, blocks, parts };
        paper.find_blocks();
        paper.find_likely();
        paper
    }

    pub fn table(&self, name: &str) -> Option<&Arc<Table>> {
        self.tables.iter().find(|table| &*table.name == name)
    }

    pub fn tables_in(&self, range: &Range<usize>) -> impl Iterator<Item = &Arc<Table>> {
        self.tables.iter().filter(|table| range.contains(&table.span.range().start))
    }

    /// Nearest first.
    pub fn ancestors<'p>(&'p self, part: &Part) -> impl Iterator<Item = &'p Part> + use<'p> {
        std::iter::successors(part.parent.map(|place| &self.parts[place]), |part| Some(&self.parts[part.parent?]))
    }

    /// A block belongs to the nearest section around it with its activity's title, or else to the one that it is in.
    fn find_blocks(&mut self) {
        for block in self.blocks.clone() {
            let head = regex!(r#"(?m)^\s*activity\s+(\w+)[^"\n]*(?:"([^"\n]*)")?"#);
            let Some(head) = head.captures(&self.file.text()[block.clone()]) else { continue };
            let title = Name::new(head.get(2).map_or("", |title| title.as_str()));
            let around = self.parts.iter_mut().rev().filter(|part| part.section.range.contains(&block.start));
            if let Some(part) = around.min_by_key(|part| Name::new(&part.section.title) != title) {
                (part.section.activity, part.block) = (Some(head[1].to_owned()), Some(block));
            }
        }
    }

    /// The sections under one, at any depth.
    fn under(&self, place: usize) -> &[Part] {
        let later = &self.parts[place + 1..];
        &later[..later.partition_point(|part| part.own.start < self.parts[place].section.range.end)]
    }

    /// Whether a heading is followed by a table, with no prose between them.
    fn is_only_a_title(&self, own: &Range<usize>) -> bool {
        let end = self.tables_in(own).next().map_or(own.end, |table| table.span.range().start);
        self.prose[own.start..end].trim().is_empty()
    }

    fn signs(&self, place: usize) -> Signs {
        let own = &self.parts[place].own;
        let prose = self.prose[own.clone()].to_lowercase();
        let is_title = |part: &&Part| part.parent == Some(place) && self.is_only_a_title(&part.own);
        let mut ranges = self.under(place).iter().filter(is_title).map(|part| &part.own).chain([own]);
        let has_results = ranges.any(|it| self.tables_in(it).any(|it| is_rolled(it) && !is_of_complications(it)));
        let has_times = |table| amount_columns(table).iter().any(|(_, unit)| *unit == Dimension::TIME);
        let has_money = regex!(&format!(
            r"(?m)^\W*costs? *: *\d|\b(?:gain|earn|receiv|win)(?:e?s?|ing)\b[^.]*\d\)? ?(?:[csgp]p|gold|{COINS})\b"
        ));
        let is_told = regex!(ROLLS).is_match(&prose) || has_money.is_match(&prose);
        if (has_results && !self.is_only_a_title(own))
            || regex!(TAKES_TIME).is_match(&prose)
            || regex!(PAYS).is_match(&prose)
        {
            Signs::Strong
        } else if is_told || has_results || self.tables_in(own).any(|table| has_times(table)) {
            Signs::Weak
        } else {
            Signs::None
        }
    }

    fn find_likely(&mut self) {
        let mut signs: Vec<Signs> = (0..self.parts.len()).map(|place| self.signs(place)).collect();
        for (place, part) in self.parts.iter().enumerate().rev() {
            if let Some(parent) = part.parent.filter(|_| regex!(PART).is_match(&part.section.title)) {
                signs[parent] = signs[parent].max(std::mem::replace(&mut signs[place], Signs::None));
            }
        }
        for place in 0..self.parts.len() {
            let holds_others = signs[place + 1..][..self.under(place).len()].contains(&Signs::Strong);
            let is_within = self.ancestors(&self.parts[place]).any(|part| part.section.likely);
            let is_own = signs[place] == Signs::Strong || (signs[place] == Signs::Weak && !is_within);
            self.parts[place].section.likely = self.parts[place].block.is_some() || (is_own && !holds_others);
        }
    }
}

/// The title and the start of each bullet in a part that offers a list of activities.
fn items<'t>(outline: &Outline, text: &'t str, own: Range<usize>) -> Vec<(&'t str, usize, usize)> {
    let Some(menu) = regex!(MENU).find(&outline.prose[own.clone()]) else { return bold_items(outline, text, own) };
    let start = own.start + menu.start();
    let bullets = regex!(r"(?m)^[-*+] +[*_]*(\w[^(:.*_\r\n]{2,59})").captures_iter(&text[start..own.end]);
    let item = |bullet: regex_lite::Captures<'t>| {
        let (title, at) = (bullet.get(1)?, start + bullet.get(0)?.start());
        let is_prose = !outline.prose[start + title.start()..].starts_with(' ');
        (is_prose && !regex!(PART).is_match(title.as_str())).then(|| (title.as_str().trim(), ITEM_LEVEL, at))
    };
    bullets.filter_map(item).collect()
}

/// The same for lines in bold, where several of them are each followed by a time.
fn bold_items<'t>(outline: &Outline, text: &'t str, own: Range<usize>) -> Vec<(&'t str, usize, usize)> {
    let lines =
        regex!(r"(?m)^(?:\*\*|__)(\w[^*_\r\n]{2,59}?):?(?:\*\*|__):?[ \t\r]*$").captures_iter(&text[own.clone()]);
    let lines =
        Vec::from_iter(lines.filter_map(|line| Some((line.get(1)?.as_str(), own.start + line.get(0)?.start()))));
    let ends = lines.iter().skip(1).map(|(_, start)| *start).chain([own.end]);
    let is_activity = |((title, start), end): &(&(&str, usize), usize)| {
        !regex!(PART).is_match(title) && regex!(TAKES_TIME).is_match(&outline.prose[*start..*end].to_lowercase())
    };
    let found =
        Vec::from_iter(lines.iter().zip(ends).filter(is_activity).map(|(line, _)| (line.0, ITEM_LEVEL, line.1)));
    if found.len() > 1 { found } else { Vec::new() }
}

fn parts(outline: &Outline, text: &str) -> Vec<Part> {
    let end = text.len();
    // What comes before the first heading holds for all that follows. A web page has its title in its front matter.
    let opening = &outline.prose[..outline.headings.first().map_or(end, |first| first.span.range().start)];
    let front = regex!(r#"\A---\r?\n(?:\w+:.*\n)*?title: *"?([^"\r\n]+)"#).captures(text).and_then(|it| it.get(1));
    let whole = match outline.headings.is_empty() {
        true => Some("Activity"),
        false => regex!(r"\w\.(?:\s|$)").is_match(opening).then_some("The opening"),
    };
    let whole = whole.map(|untitled| (front.map_or(untitled, |title| title.as_str()), 0, 0));
    let headings = outline.headings.iter().map(|it| (&*it.title, usize::from(it.level), it.span.range().start));
    let headings = whole.into_iter().chain(headings);
    let ends = headings.clone().skip(1).map(|(.., start)| start).chain([end]);
    let headings = headings.zip(ends).flat_map(|(it, end)| std::iter::once(it).chain(items(outline, text, it.2..end)));
    let (mut parts, mut open) = (Vec::<Part>::new(), Vec::<(usize, usize)>::new());
    let mut seen = rustc_hash::FxHashMap::<String, usize>::default();
    for (title, level, start) in headings {
        parts.last_mut().into_iter().for_each(|last| last.own.end = start);
        while let Some((_, closed)) = open.pop_if(|(above, _)| *above >= level) {
            parts[closed].section.range.end = start;
        }
        let parent = open.last().map(|(_, place)| *place);
        let path = parent.map(|place| format!("{}/", parts[place].section.id)).unwrap_or_default() + &Name::new(title);
        let before = *seen.entry(path.clone()).and_modify(|count| *count += 1).or_default();
        let (id, title) = (super::plan::numbered(&path, before), title.to_owned());
        let section = Section { id, title, depth: open.len(), range: start..end, likely: false, activity: None };
        open.push((level, parts.len()));
        parts.push(Part { section, own: start..end, parent, block: None });
    }
    parts
}
