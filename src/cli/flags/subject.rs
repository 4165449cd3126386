//! What to analyse, and the flags that adjust it.

use clap::Args;

use super::{CharacterFlags, RuleFlags, pairs, typed};
use crate::cli::console;
use crate::cli::session::Session;
use downtime_rules::language::{Diagnostic, Diagnostics, Name, Span};
use downtime_rules::scenario::{Files, Overrides, Scenario, is_builtin, split_activity};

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
    /// Another activity of the rulebook, for when those before it cannot start; this can be repeated
    #[arg(long = "else", value_name = "ACTIVITY")]
    otherwise: Vec<String>,
}

impl Subject {
    /// Reads the scenario, and prints its warnings.
    pub fn scenario(&self, session: &Session) -> Result<Scenario, Diagnostics> {
        let within = session.outer();
        let typed_for_it = within.as_ref().and_then(|within| within.scenario.as_ref());
        let overrides = typed_for_it.cloned().unwrap_or_default().then(&self.overrides()?);
        let mut scenario = Scenario::find(&typed("", &self.what), &overrides, session)?;
        if typed_for_it.is_some() {
            // The report that this is a part of has the scenario's own words already.
            (scenario.title, scenario.author, scenario.notes) = (None, None, None);
        } else {
            console::problems(&scenario.warnings);
        }
        if within.is_some() {
            // Only the outermost scenario asks further questions, so none can ask itself for ever.
            scenario.analyses.clear();
        }
        Ok(scenario)
    }

    pub fn what(&self) -> &str {
        &self.what
    }

    /// The same, but a built-in rulebook wins over the example of its name. One activity is given apart.
    pub fn rulebook_or_scenario(&self, session: &Session) -> Result<(Scenario, Option<Span>), Diagnostics> {
        let what = typed("", &self.what);
        let is_scenario =
            [self.what.clone(), format!("{}.toml", self.what)].iter().any(|it| session.exists(it.as_ref()));
        let scenario = match split_activity(&what) {
            _ if is_scenario
                || session.outer().is_some_and(|within| within.scenario.is_some())
                || self.what.to_lowercase().ends_with(".toml") =>
            {
                (self.scenario(session)?, None)
            }
            (_, None) if !is_builtin(&Name::new(&self.what)) => (self.scenario(session)?, None),
            (book, activity) => {
                (Scenario::of_rulebook(&book, activity.as_ref(), &self.overrides()?, session)?, activity)
            }
        };
        Ok(scenario)
    }

    pub fn overrides(&self) -> Result<Overrides, Diagnostic> {
        let given = |flag, value: &Option<String>| value.as_ref().map(|value| typed(flag, value));
        Ok(Overrides {
            character: self.character.pairs()?,
            options: pairs("--with", &self.plan.with)?,
            horizon: given("--horizon", &self.plan.horizon),
            times: given("--times", &self.plan.times),
            until: given("--until", &self.plan.until),
            otherwise: self.plan.otherwise.iter().map(|activity| typed("--else", activity)).collect(),
            when: given("--when", &self.plan.when),
            ..self.rules.overrides()?
        })
    }
}
