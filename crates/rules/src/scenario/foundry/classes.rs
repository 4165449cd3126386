//! An actor's level, Hit Die and spellcasting, which all come from its class items.

use serde_json::Value;

use super::json::{items, number};
use super::keys::{Casting, KEYS};
use super::sheet::Sheet;

pub(super) fn read(sheet: &mut Sheet, actor: &Value) -> Result<(), String> {
    let mut classes = Vec::new();
    for class in items(actor, "class").map(|item| &item["system"]) {
        classes.push((number(&class["levels"]).ok_or("has a class without its levels")?, class));
    }
    // Of classes that tie, the first gives the Hit Die.
    let Some((_, main)) = classes.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)) else {
        sheet.warnings.push("there is no class, so the level is left as it is".to_owned());
        return Ok(());
    };
    sheet.set("level", classes.iter().map(|(levels, _)| levels).sum::<f64>());
    if let Some(die) = main["hd"]["denomination"].as_str().or(main["hitDice"].as_str()) {
        sheet.set("hit_die", die);
    }

    // Several classes pool their spell slots, but each learns its spells as if it were the only one.
    let casters: Vec<(f64, &Casting)> =
        classes.iter().filter_map(|&(levels, class)| Some((levels, casting(actor, class, levels)?))).collect();
    if !casters.is_empty() {
        sheet.set("traits", "spellcaster");
    }
    match casters[..] {
        // The basics already give a full caster's spell levels.
        [(_, casting)] if classes.len() == 1 && *casting == KEYS.casting["full"] => {}
        // A formula keeps up with a scenario that changes the level.
        [(_, Casting { levels_apart, highest, .. })] if classes.len() == 1 => {
            sheet.set("spell_limit", format!("min({highest}, round_up(level / {levels_apart}))"));
        }
        _ => {
            let each =
                casters.iter().map(|(levels, casting)| (levels / casting.levels_apart).ceil().min(casting.highest));
            sheet.set("spell_limit", each.fold(0.0, f64::max));
        }
    }
    Ok(())
}

/// How a class casts, if it does yet. A subclass's progression replaces the class's own.
fn casting(actor: &Value, class: &Value, levels: f64) -> Option<&'static Casting> {
    let subclasses = items(actor, "subclass").map(|item| &item["system"]);
    let mut sources = subclasses.filter(|subclass| subclass["classIdentifier"] == class["identifier"]).chain([class]);
    let casting = sources.find_map(|source| KEYS.casting.get(source["spellcasting"]["progression"].as_str()?))?;
    let first = if number(&class["source"]["rules"]) == Some(2024.0) { casting.first_in_2024 } else { casting.first };
    (levels >= first).then_some(casting)
}
