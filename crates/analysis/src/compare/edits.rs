//! How the text of one version of a rulebook differs from another's.

use indexmap::IndexSet;
use serde::Serialize;

use crate::list::tidied;
use downtime_engine::Line;
use downtime_rules::language::syntax::{Block, Expr, OptionDeclaration, Parameter};
use downtime_rules::language::{Name, Span};
use downtime_rules::rulebook::{Named, Rulebook, Table};

pub(super) const RULING: &str = "ruling";

#[derive(Clone, Debug, Serialize)]
pub struct Edit {
    /// Such as `ruling`, `table` or `activity`.
    pub kind: &'static str,
    pub name: String,
    /// The rules, rows or values that only the older version has.
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub change: Change,
    pub line: Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

pub(super) fn edits(old: &Rulebook, new: &Rulebook) -> Vec<Edit> {
    [
        among(RULING, [&old.rulings, &new.rulings], |it| (&it.name.span, values([&it.default]))),
        among("table", [&old.tables, &new.tables], |it| (&it.span, rows(it))),
        among("activity", [&old.activities, &new.activities], |it| {
            let options = it.options.iter().map(option);
            (&it.name.span, options.chain(values(&it.works)).chain(rules(&it.body)).collect())
        }),
        among("option", [&old.options, &new.options], |it| (&it.name.span, vec![option(it)])),
        among("procedure", [&old.procedures, &new.procedures], |it| {
            (&it.name.span, [defaults(&it.parameters), rules(&it.body)].concat())
        }),
        among("formula", [&old.formulas, &new.formulas], |it| {
            (&it.name.span, [defaults(&it.parameters), values([&it.value])].concat())
        }),
        among("stock or number", [&old.possessions, &new.possessions], |it| {
            (&it.name.span, values(it.start.iter().chain(&it.worth)))
        }),
    ]
    .concat()
}

fn among<T>(kind: &'static str, [old, new]: [&Named<T>; 2], read: fn(&T) -> (&Span, Vec<String>)) -> Vec<Edit> {
    let names: IndexSet<&Name> = old.keys().chain(new.keys()).collect();
    let edit = |name: &Name| {
        let [was, is] = [old, new].map(|declared| declared.get(name).map(|found| read(found)));
        let only = |these: &[String], those: &[String]| {
            let those: IndexSet<&String> = those.iter().collect();
            these.iter().filter(|text| !those.contains(text)).cloned().collect()
        };
        let (change, span, before, after) = match (was, is) {
            (Some((_, was)), Some((span, is))) if was != is => {
                (Change::Changed, span, only(&was, &is), only(&is, &was))
            }
            (Some((span, _)), None) => (Change::Removed, span, Vec::new(), Vec::new()),
            (None, Some((span, _))) => (Change::Added, span, Vec::new(), Vec::new()),
            _ => return None,
        };
        Some(Edit { kind, name: name.to_string(), before, after, change, line: span.into() })
    };
    names.into_iter().filter_map(edit).collect()
}

fn values<'a>(values: impl IntoIterator<Item = &'a Expr>) -> Vec<String> {
    values.into_iter().map(|value| tidied(value.span.text())).collect()
}

fn defaults(parameters: &[Parameter]) -> Vec<String> {
    values(parameters.iter().flat_map(|parameter| &parameter.default))
}

fn option(option: &OptionDeclaration) -> String {
    format!("{} = {}", option.name.name, values(option.values()).join(", "))
}

fn rows(table: &Table) -> Vec<String> {
    table.rows.iter().map(|row| row.iter().map(|cell| tidied(&cell.text)).collect::<Vec<_>>().join(", ")).collect()
}

fn rules(block: &Block) -> Vec<String> {
    let lines = block.iter().flat_map(|statement| {
        std::iter::once(tidied(statement.span.text())).chain(statement.blocks().into_iter().flat_map(rules))
    });
    lines.collect()
}
