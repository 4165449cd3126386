//! `downtime schema`.

use clap::Args;

use super::flags::typed;
use super::{Outcome, Status, analyses, console};
use crate::input::Disk;
use downtime_rules::scenario::{self, Overrides, open_rulebook};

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
    pub fn execute(&self) -> Outcome {
        let rulebooks = self.rulebooks.iter().map(|path| typed("downtime schema", path)).collect();
        let (library, _) =
            open_rulebook(&typed("", "basics"), &Overrides { rulebooks, ..Overrides::default() }, &Disk)?;
        let mut schema = scenario::schema(&library);
        let analysis = &mut schema["properties"]["analyses"]["items"];
        analysis["additionalProperties"] = false.into();
        for (key, flag) in analyses::schema() {
            if analysis["properties"].get(&key).is_none() {
                analysis["properties"][key] = flag;
            }
        }
        console::json(&schema)?;
        Ok(Status::Done)
    }
}
