//! Gives a new scenario's character what its activity needs, so that there is a first answer.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::drafts::DraftedFiles;
use crate::edit::Change;
use downtime_analysis::starter::needs;
use downtime_analysis::{Attribute, label};
use downtime_report::content::phrases::listed;
use downtime_rules::language::Diagnostics;
use downtime_rules::scenario::{Overrides, Scenario};

/// For the first case, with a note that says what was given.
pub fn changes(scenario: &str, files: &DraftedFiles) -> Result<Vec<Change>, Diagnostics> {
    let case = Scenario::open(Path::new(scenario), &Overrides::default(), files)?.cases().remove(0);
    let (mut sheet, mut given) = (json!({}), Vec::new());
    let add = |list: &mut Json, name: &str| match list {
        Json::Array(names) => names.push(name.into()),
        _ => *list = json!([name]),
    };
    for attribute in needs(&case).0 {
        given.push(match attribute {
            Attribute::Number(name, value) => {
                sheet[&*name] = value.into();
                format!("{} {value}", name.words())
            }
            Attribute::Stock(name, amount) => {
                sheet["has"][&*name] = json!(amount.text);
                format!("{} {}", amount.text, label(&name))
            }
            Attribute::Skill(skill) => {
                add(&mut sheet["proficient"], &skill);
                format!("training in {}", skill.words())
            }
            Attribute::Trait(name) => {
                add(&mut sheet["traits"], &name);
                format!("the {} trait", name.words())
            }
            Attribute::Purse(gp) => {
                sheet["gold"] = format!("{gp} gp").into();
                format!("a purse of {gp} gp")
            }
            Attribute::Class(_) | Attribute::Bonus(_) => continue,
        });
    }
    if given.is_empty() {
        return Ok(Vec::new());
    }
    let note = format!("This cannot be tried without {}, which the character has been given.", listed(given));
    Ok(vec![Change::new(["notes"], note), Change::new(["characters", &case.character.name], sheet)])
}
