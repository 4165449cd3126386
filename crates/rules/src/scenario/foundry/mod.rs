//! A character from Foundry VTT's `dnd5e` actor export, as the keys that a scenario would give it.

mod effects;
mod keys;
mod omissions;
mod sheet;
mod training;

use std::path::Path;

use serde_json::Value;

use super::node::{Entry, Node, Problems};
use super::open::path_in;
use super::toml_in::within;
use super::{Files, Pair};
use crate::language::{Diagnostic, Span};
use crate::rulebook::{Library, Rulebook};
use sheet::Sheet;

const MOST_EXPORTS: usize = 100;

#[derive(Debug)]
pub(super) struct Actor {
    pub name: String,
    /// Where the export is named.
    pub mention: Span,
    pub entries: Vec<Entry>,
}

/// Reads each export that the characters name from `folder`, and each that an override names.
pub(super) fn import_all(
    characters: &[Entry],
    folder: &Path,
    overrides: &[Pair],
    library: &Library,
    files: &dyn Files,
    problems: &mut Problems,
) -> Vec<Actor> {
    let in_file = characters.iter().filter_map(|character| Some((character.node.get("foundry")?.clone(), folder)));
    let flagged = overrides.iter().map(Pair::entry).filter(|entry| &*entry.key.name == "foundry");
    let mentions: Vec<(Node, &Path)> = in_file.chain(flagged.map(|entry| (entry.node, Path::new("")))).collect();
    if let Some((extra, _)) = mentions.get(MOST_EXPORTS) {
        problems.keep(within(&extra.span, mentions.len(), MOST_EXPORTS, "imported characters"));
        return Vec::new();
    }
    let import = |(mention, folder): (Node, &Path)| {
        let file = mention.text().and_then(|path| files.read(&path_in(folder, path)));
        let actor = file.and_then(|file| import(&file, &mention.span, library.basics(), problems));
        problems.keep(actor.map_err(|problem| problem.or_at(&mention.span)))
    };
    mentions.into_iter().filter_map(import).collect()
}

/// Every value and warning is placed `at` the scenario's mention of the file.
fn import(file: &Span, at: &Span, basics: &Rulebook, problems: &mut Problems) -> Result<Actor, Diagnostic> {
    let refuse = |fault: &str| {
        Diagnostic::at(at, format!("`{}` {fault}", file.source.name))
            .help("in Foundry VTT, right-click a dnd5e character in the Actors tab and choose Export Data")
    };
    let mut actor: Value =
        serde_json::from_str(file.text()).map_err(|error| refuse(&format!("is not JSON: {error}")))?;
    if actor["type"] == "character" && actor["system"].is_null() && actor["data"]["abilities"].is_object() {
        let too_old = refuse("is from Foundry VTT 9 or earlier, which is too old to read");
        return Err(
            too_old.help("export it again from version 10 or later, or type the character's keys into the scenario")
        );
    }
    if actor["type"] != "character" || !actor["system"]["abilities"].is_object() {
        return Err(refuse("is not an exported player character"));
    }
    keys::modernise(&mut actor);
    let unapplied = effects::apply(&mut actor);
    let sheet = Sheet::read(&actor, at, basics).map_err(|fault| refuse(&fault))?;
    let name = actor["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(&file.source.name);
    for warning in [unapplied, sheet.warnings, omissions::all(&actor)].concat() {
        let help = "if it matters, give the character the value in the scenario, which wins over the export";
        problems.add(Diagnostic::at(at, format!("{name}: {warning}")).help(help).warning());
    }
    Ok(Actor { name: name.to_owned(), mention: at.clone(), entries: sheet.entries })
}

/// Foundry stores a number typed into a form as either a number or text.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.abs() < 1e12)
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn elements(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

fn items<'a>(actor: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    elements(&actor["items"]).iter().filter(move |item| item["type"] == kind)
}

/// Whether the export says that it is from an earlier `dnd5e` than this.
fn is_before_version(actor: &Value, major: u32) -> bool {
    let stamps = [&actor["_stats"]["exportSource"], &actor["flags"]["exportSource"], &actor["_stats"]];
    let own = stamps.iter().find_map(|stamp| stamp["systemVersion"].as_str()?.split('.').next()?.parse::<u32>().ok());
    own.is_some_and(|own| own < major)
}

/// A number that must make sense if it is there at all.
fn optional_number(value: &Value, what: &str) -> Result<f64, String> {
    if value.is_null() { Ok(0.0) } else { number(value).ok_or_else(|| format!("has {value} for {what}, not a number")) }
}
