//! Cures, as a rulebook that extends the one under audit.

use std::path::Path;

use indexmap::IndexMap;

use super::edit::{Edit, Place};
use super::{Audit, Finding};
use crate::tune::{HouseRule, changed_table, check_name, with_file};
use crate::{Action, Variant};
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::Rulebook;

/// What the house rule is called while a cure is checked.
const TRIED: &str = "the_cure_that_is_tried";

/// The Markdown of a rulebook that restates whatever the edits touch. `None` if one is in no table or declaration.
pub(super) fn house_rule(edits: &[Edit], book: &Rulebook) -> Option<String> {
    let (mut rules, mut tables) = (IndexMap::new(), IndexMap::new());
    for edit in edits {
        match &edit.place {
            Place::Cell { table, row, column } => {
                tables.entry(&table.name).or_insert((table, Vec::new())).1.push((*row, *column, edit.new.clone()))
            }
            Place::Rule { owner, .. } => rules.entry(owner).or_insert_with(Vec::new).push(edit),
        }
    }
    let rules = rules.into_iter().map(|(owner, edits)| restated(owner, edits, book)).collect::<Option<String>>()?;
    let tables = tables.values().map(|(table, texts)| changed_table(book, table, texts)).collect::<Option<String>>()?;
    let (title, parent) = (&book.title, &book.name);
    Some(format!(
        "# House rules for {title}\n\nEverything is as in `{parent}`, except for what is restated here.\n\n\
         ```downtime\nextends {parent}\n{rules}```\n{tables}"
    ))
}

/// A declaration runs from its own line to the next that is indented no further.
fn restated(owner: &Name, mut edits: Vec<&Edit>, book: &Rulebook) -> Option<String> {
    let names = [
        book.activities.get(owner).map(|it| &it.name),
        book.procedures.get(owner).map(|it| &it.name),
        book.formulas.get(owner).map(|it| &it.name),
        book.rulings.get(owner).map(|it| &it.name),
        book.options.get(owner).map(|it| &it.name),
    ];
    let at = &edits.first()?.at;
    let before = names.into_iter().flatten().filter(|name| name.span.is_beside(at) && name.span.start <= at.start);
    let (source, name) = (&at.source.text, before.max_by_key(|name| name.span.start)?);
    let start = source[..name.span.start as usize].rfind('\n').map_or(0, |end| end + 1);
    let mut text = source[start..].to_owned();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.at.start));
    for edit in edits {
        text.replace_range(edit.at.range().start - start..edit.at.range().end - start, &edit.new);
    }
    // In a list or a quotation, every line of a block has the same margin.
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '>']).len();
    let (mut lines, indent) = (text.lines(), margin(&text));
    let first = lines.next()?;
    let body = lines.take_while(|line| {
        margin(line) > indent || margin(line) == line.len() || line[margin(line)..].starts_with([')', ']', '#'])
    });
    let all: String =
        [first].into_iter().chain(body).map(|it| format!("{}\n", &it[margin(it).min(indent)..])).collect();
    Some(format!("\n{}\n", all.trim_end()))
}

/// The same variant, played by a house rule.
pub(super) fn under(house_rule: &str, variant: &Variant) -> Option<Variant> {
    let library = with_file(variant.library(), Span::whole(format!("{TRIED}.md"), house_rule)).ok()?;
    let steps = variant.steps.iter().map(|step| Action { rulebook: Name::new(TRIED), ..step.clone() });
    Some(variant.rebased(|case| case.library = library).doing(steps))
}

impl Audit {
    /// The cures of these findings together. Where two change the same number, the first has its way.
    pub fn house_rule<'a>(&self, findings: impl IntoIterator<Item = &'a Finding>) -> Option<String> {
        let mut edits: Vec<Edit> = Vec::new();
        for edit in findings.into_iter().flat_map(|finding| &finding.cure).flat_map(|cure| &cure.edits) {
            if edits.iter().all(|earlier| !earlier.is_where(edit)) {
                edits.push(edit.clone());
            }
        }
        house_rule(&edits, &self.system.book).filter(|_| !edits.is_empty())
    }

    /// The file to save at `path`, with the cures of the findings that have these numbers, or else of all that are
    /// more than minor. `None` if there are no such cures.
    pub fn saved(&self, numbers: &[usize], path: &Path) -> Result<Option<HouseRule>, Diagnostics> {
        let library = self.system.library();
        check_name(library, path)?;
        let numbered = |number: &usize| {
            let finding = self.findings.get(number.wrapping_sub(1)).filter(|finding| finding.cure.is_some());
            let problem = Diagnostic::new(format!("the audit has no finding {number} with a cure"));
            finding.ok_or_else(|| problem.help("give the number of a finding that says what to change"))
        };
        let chosen = match numbers {
            [] => Vec::from_iter(self.findings.iter().filter(|it| it.severity != super::Severity::Minor)),
            _ => numbers.iter().map(numbered).collect::<Result<_, _>>()?,
        };
        let parent = &self.system.book.name;
        self.house_rule(chosen).map(|text| HouseRule::loaded(text, parent, library, path, None)).transpose()
    }
}
