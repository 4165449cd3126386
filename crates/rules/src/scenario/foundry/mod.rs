//! A character from Foundry VTT's `dnd5e` actor export, as the keys that a scenario would give it.

mod classes;
mod effects;
mod json;
mod keys;
mod omissions;
mod sheet;
mod training;

use std::path::Path;

use serde_json::Value;

use super::files::{Files, path_in};
use super::limit::within;
use super::node::{Entry, Node};
use super::overrides::Pair;
use crate::language::{Diagnostic, Problems, Span};
use crate::quantity::{Amount, Dimension, Number};
use crate::rulebook::{Library, Rulebook};
use json::{members, number, optional_number};
use keys::KEYS;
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
    let mut sheet = Sheet::new(at);
    read(&mut sheet, &actor, basics).map_err(|fault| refuse(&fault))?;
    let entries = sheet.entries();
    let name = actor["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(&file.source.name);
    for warning in [unapplied, sheet.warnings, omissions::all(&actor)].concat() {
        let help = "if it matters, give the character the value in the scenario, which wins over the export";
        problems.add(Diagnostic::at(at, format!("{name}: {warning}")).help(help).warning());
    }
    Ok(Actor { name: name.to_owned(), mention: at.clone(), entries })
}

/// A fault is the end of a sentence about the file.
fn read(sheet: &mut Sheet, actor: &Value, basics: &Rulebook) -> Result<(), String> {
    let system = &actor["system"];
    classes::read(sheet, actor)?;
    for ability in &KEYS.abilities {
        let own = &system["abilities"][ability];
        sheet.set(ability, number(&own["value"]).ok_or_else(|| format!("has no score for `{ability}`"))?);
        sheet.add_bonus(ability, &own["check"]["roll"]["bonus"]);
    }
    sheet.add_bonus("all", &system["rolls"]["ability"]["check"]["bonus"]);
    training::read(sheet, actor, basics)?;
    read_coins(sheet, &system["currency"])
}

fn read_coins(sheet: &mut Sheet, currency: &Value) -> Result<(), String> {
    let mut total = Number::ZERO;
    for (coin, count) in members(currency) {
        let count = Number::from_f64(optional_number(count, &format!("`{coin}`"))?).unwrap_or(Number::ZERO);
        match Amount::unit(coin).filter(|unit| unit.dimension == Dimension::MONEY) {
            Some(unit) => total = &total + &(&unit.number * &count),
            None if count.is_zero() => {}
            None => sheet.warnings.push(format!("the coins called `{coin}` are left out of the purse")),
        }
    }
    sheet.set("gold", Amount::gp(total));
    Ok(())
}
