//! A new house rule, with a scenario that sets it beside its original.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::cast::get;
use crate::edit::{self, Change};
use downtime_analysis::starter::{NewRulebook, Starter};
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::rulebook::Library;
use downtime_rules::scenario::{Files, NoFiles, Overrides, Scenario, Step};

const ORIGINAL: &str = "Original";
const CHANGED: &str = "House rule";

/// A house rule that an answer has found, before it has a name.
#[derive(Deserialize, Serialize)]
pub struct Found {
    pub rulebook: String,
    /// The name of the rulebook that it extends.
    pub parent: String,
    /// The text of a scenario, whose strategy of this name shows what it changes.
    pub scenario: String,
    pub strategy: String,
}

impl Found {
    pub fn named(self, new: &NewRulebook, files: &dyn Files) -> Result<Starter, Diagnostics> {
        let folder = new.path.parent().unwrap_or(Path::new(""));
        let read = Scenario::parse(&Span::whole("", &self.scenario), folder, &Overrides::default(), files)?;
        let scenario = side_by_side(&self.scenario, &read, &self.strategy, &Name::new(&self.parent), new)?;
        Ok(Starter { rulebook: self.rulebook, scenario })
    }
}

/// The name for a new rulebook, from any words.
pub fn name_from(words: &str) -> Name {
    Name::new(&words.replace(|letter: char| !letter.is_alphanumeric(), " "))
}

/// A house rule that changes nothing yet. If the `open` scenario does that activity, it is tried on its characters.
pub fn extending(action: &str, new: &NewRulebook, open: &Path, files: &dyn Files) -> Result<Starter, Diagnostics> {
    let mut starter = new.extending(&Span::whole("", action), Path::new(""), &NoFiles)?;
    let Ok(mut read) = Scenario::open(open, &Overrides::default(), files) else { return Ok(starter) };
    let does_it = |step: &&Step| format!("{}.{}", step.rulebook, step.activity) == action;
    let model = read.strategies.iter().find_map(|it| Some((&it.name, &it.steps.iter().find(does_it)?.rulebook)));
    if let Some((strategy, parent)) = model {
        // The house rule restates a ruling as the rulebook has it, and the two must start out the same.
        read.changes.rulings.retain(|(owner, _), _| owner != parent);
        starter.scenario = side_by_side(files.read(open)?.text(), &read, strategy, parent, new)?;
    }
    Ok(starter)
}

/// A scenario's text, cut down to one strategy, as the yardstick, and the same again under the house rule.
fn side_by_side(
    text: &str,
    read: &Scenario,
    strategy: &str,
    parent: &Name,
    new: &NewRulebook,
) -> Result<String, Diagnostic> {
    let written = json!(text.parse::<toml::Table>().ok());
    let model = get(get(&written, "strategies"), &Name::new(strategy));
    let name = Library::name_of(&new.path);
    let gone = ["strategies", "targets", "analyses", "notes", "rulings"];
    let mut changes = Vec::from(gone.map(|key| Change::new([key], Json::Null)));
    let file = new.path.file_name().unwrap_or_default().to_string_lossy();
    changes.extend([
        Change::new(["title"], &*new.title),
        Change::new([json!("rulebooks"), json!(edit::END)], file),
        Change::new(["strategies", ORIGINAL], model.clone()),
        Change::new(["strategies", ORIGINAL, "yardstick"], true),
        Change::new(["strategies", CHANGED], model.clone()),
        Change::new(["strategies", CHANGED, "yardstick"], Json::Null),
    ]);
    let steps = read.strategies.iter().filter(|it| it.name == strategy).flat_map(|it| &it.steps);
    for (place, step) in steps.enumerate().filter(|(_, step)| step.rulebook == *parent) {
        changes.push(Change::of_step(CHANGED, place, &["do"], format!("{name}.{}", step.activity)));
    }
    // A ruling that names no rulebook would overrule the house rule too.
    let rulings = get(&written, "rulings");
    for (owner, ruling) in read.changes.rulings.keys() {
        let value = Some(get(get(rulings, owner), ruling)).filter(|it| !it.is_null()).unwrap_or(get(rulings, ruling));
        changes.push(Change::new(["rulings", owner, ruling], value.clone()));
    }
    edit::apply(text, &changes)
}
