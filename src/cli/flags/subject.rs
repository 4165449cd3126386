//! What to analyse, and the flags that adjust it.

use clap::Args;

use super::{CharacterFlags, RuleFlags, pairs, typed};
use crate::cli::console;
use crate::cli::session::Session;
use crate::language::{Diagnostic, Diagnostics};
use crate::scenario::{Overrides, Scenario};

#[derive(Args, Clone, Debug)]
pub struct Subject {
    /// A scenario file, an example's name, one activity (game_master.fishing, my_rules.mining) or a whole rulebook
    #[arg(value_name = "WHAT")]
    what: String,
    #[command(flatten)]
    plan: PlanFlags,
    #[command(flatten)]
    character: CharacterFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Strategy (changes each one in a scenario)")]
struct PlanFlags {
    /// Set an option of the activity, such as rod=good
    #[arg(long, value_name = "OPTION=VALUE")]
    with: Vec<String>,
    /// When the clock stops [default: "52 weeks", or 100 years where there is a goal]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    horizon: Option<String>,
    /// How many attempts to make [default: no limit for an income, and otherwise 1]
    #[arg(long, value_name = "N")]
    times: Option<String>,
    /// Stop once this holds, such as "gold >= 500 gp"
    #[arg(long, value_name = "CONDITION")]
    until: Option<String>,
    /// Start an attempt only while this holds
    #[arg(long, value_name = "CONDITION")]
    when: Option<String>,
}

impl Subject {
    /// Reads the scenario, and prints its warnings.
    pub fn scenario(&self, session: &Session) -> Result<Scenario, Diagnostics> {
        let scenario = Scenario::find(&typed("", &self.what), &self.overrides()?, session)?;
        console::problems(&scenario.warnings);
        Ok(scenario)
    }

    fn overrides(&self) -> Result<Overrides, Diagnostic> {
        let given = |flag, value: &Option<String>| value.as_ref().map(|value| typed(flag, value));
        Ok(Overrides {
            character: self.character.pairs()?,
            options: pairs("--with", &self.plan.with)?,
            horizon: given("--horizon", &self.plan.horizon),
            times: given("--times", &self.plan.times),
            until: given("--until", &self.plan.until),
            when: given("--when", &self.plan.when),
            ..self.rules.overrides()?
        })
    }
}
