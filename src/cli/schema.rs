//! `downtime schema`.

use clap::Args;

use super::flags::{flags, typed};
use super::{Ending, Status, console};
use crate::input::Disk;
use downtime_analysis::request::Ask;
use downtime_rules::language::Name;
use downtime_rules::scenario::{self, Analysis, Overrides, open_rulebook};

const EXAMPLES: &str = "\
Examples:
  downtime schema > scenario.schema.json
  downtime schema my_rules.md > scenario.schema.json

Then make this the first line of a scenario:
  #:schema ./scenario.schema.json";

/// Print a JSON Schema, with which an editor completes and checks scenarios
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Schema {
    /// Rulebooks of your own, whose activities, skills and numbers it should suggest too
    #[arg(value_name = "RULEBOOK")]
    rulebooks: Vec<String>,
}

impl Schema {
    pub fn execute(&self) -> Ending {
        let rulebooks = self.rulebooks.iter().map(|path| typed("downtime schema", path)).collect();
        let (library, _) =
            open_rulebook(&typed("", "basics"), &Overrides { rulebooks, ..Overrides::default() }, &Disk)?;
        let mut schema = scenario::schema(&library);
        let analysis = &mut schema["properties"]["analyses"]["items"];
        analysis["additionalProperties"] = false.into();
        let asks = Analysis::COMMANDS.into_iter().filter_map(Ask::named);
        let own = |ask: Ask| Vec::from_iter(ask.fields().into_iter().filter(|field| !field.is_of_the_whole_report()));
        for flag in asks.flat_map(|ask| flags(ask, &own(ask))).filter(|flag| !flag.is_hide_set()) {
            let described = &mut analysis["properties"][&*Name::new(flag.get_id().as_str())];
            if described.is_null() {
                *described = serde_json::json!({ "description": flag.get_help().map(ToString::to_string) });
            }
        }
        console::json(&schema)?;
        Ok(Status::Done)
    }
}
