//! `downtime character`.

use std::path::Path;

use clap::{ArgMatches, Args};

use super::flags::{flags, request, typed};
use super::{Ending, Status, console};
use crate::input::Disk;
use downtime_analysis::request::{Ask, CHARACTER};
use downtime_rules::language::Field;
use downtime_rules::scenario::{self, Scenario, open_rulebook};

const EXAMPLES: &str = "\
Examples:
  downtime character --foundry vex.json
  downtime character --class rogue --level 11
  downtime character my_scenario.toml";

/// Print a character as it was understood, in a form that a scenario can hold
#[derive(Args)]
#[command(after_help = EXAMPLES, args = flags(Ask::Run, &fields()))]
pub struct Character {
    /// A scenario, or an example's name, whose characters to print [default: the one that the flags describe]
    #[arg(value_name = "SCENARIO")]
    what: Option<String>,
}

/// A rulebook may declare the character's class, skills or numbers.
fn fields() -> Vec<Field> {
    [CHARACTER, &[Field::Rulebook]].concat()
}

impl Character {
    pub fn execute(&self, matches: &ArgMatches) -> Ending {
        let overrides = request(Ask::Run, &fields(), Vec::new(), matches)?.overrides()?;
        let (sheets, warnings) = match &self.what {
            Some(what) => {
                let Scenario { characters, library, warnings, .. } =
                    Scenario::find(&typed("", what), &overrides, &Disk)?;
                (characters.iter().map(|character| character.to_toml(&library)).collect(), warnings)
            }
            None => {
                let pairs = &overrides.character;
                let given = |key: &str| pairs.iter().find(|pair| pair.key.text() == key).map(|pair| pair.value.text());
                let export = given("foundry").and_then(|path| Path::new(path).file_stem()?.to_str());
                let name = export.or(given("class")).unwrap_or(scenario::Character::UNNAMED);
                let (library, _) = open_rulebook(&typed("", "basics"), &overrides, &Disk)?;
                let (character, warnings) = scenario::Character::from_pairs(name, pairs, &library, &Disk)?;
                (vec![character.to_toml(&library)], warnings)
            }
        };
        console::problems(&warnings);
        console::print(&sheets.join("\n"))?;
        Ok(Status::Done)
    }
}
